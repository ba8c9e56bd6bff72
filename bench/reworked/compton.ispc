// ISPC twin of compton.c. The two loops are one, so a lane never waits for another's collision, and
// every few draws a batch's unfinished photons are packed together. Masks are ints. It follows the
// wavelength, which leaves no division in the loop.
#define BATCH 2048
#define ROUNDS 8
#define LANES 32
#define GANGS (LANES / TARGET_WIDTH)

// From 0 up to 2.
static inline float next_random(uint32 &x) {
  x ^= x << 13;
  x ^= x >> 17;
  x ^= x << 5;
  return (int)(x >> 8) * (2.0f / 16777216.0f);
}

// Stores the chosen lanes side by side, and may overwrite a gang's worth after them.
static inline void pack(uniform int to[], int value, bool chosen, const uniform uint32 packing[]) {
#if TARGET_WIDTH == 8
  to[programIndex] = shuffle(value, (int)(packing[packmask(chosen)] >> 4 * programIndex & 7));
#else
  if (chosen)
    packed_store_active2(to, value);
#endif
}

export void kernel(uniform int n, uniform int collisions, const uniform uint32 seed[],
                   const uniform float initial[], uniform float final[]) {
  // A tally holds minus the collisions that remain, above a photon's 12-bit place in the batch.
  uniform int states[BATCH + LANES], waves[BATCH + LANES], tallies[BATCH + LANES];
  uniform int places[BATCH + LANES], results[BATCH + LANES];
  // Entry m lists the set bits of m, four bits for each.
  uniform uint32 packing[256];
  packing[0] = 0;
  for (uniform int m = 1; m < 256; m++)
    packing[m] = packing[m & (m - 1)] << 4 | count_trailing_zeros(m);

  for (uniform int first = 0; first < n; first += BATCH) {
    uniform int open = min(BATCH, n - first), done = 0;
    foreach (i = 0 ... open) {
      states[i] = seed[first + i];
      waves[i] = intbits(1.0f / initial[first + i]);
      tallies[i] = i - (collisions << 12);
    }
    while (open > 0) {
      uniform int kept = 0;
      for (uniform int i = 0; i < open; i += LANES) {
        uint32 state[GANGS];
        float wavelength[GANGS];
        int owed[GANGS];
#pragma unroll
        for (uniform int g = 0; g < GANGS; g++) {
          uniform int at = i + g * programCount;
          state[g] = states[at + programIndex];
          wavelength[g] = floatbits(select(programIndex < open - at, waves[at + programIndex], 0));
          owed[g] = tallies[at + programIndex];
        }
#pragma nounroll
        for (uniform int r = 0; r < ROUNDS; r++) {
#pragma unroll
          for (uniform int g = 0; g < GANGS; g++) {
            float draw = next_random(state[g]), height = next_random(state[g]);
            float gain = 2.0f - draw, old = wavelength[g];
            float next = old + gain;
            float excess =
                next * next * (height * next - old) - old * old * (old - next * draw * gain);
            int accepted = ((int)intbits(excess) & owed[g]) >> 31;
            wavelength[g] = old + floatbits(intbits(gain) & accepted);
            owed[g] += accepted & 1 << 12;
          }
        }
#pragma unroll
        for (uniform int g = 0; g < GANGS; g++) {
          bool real = programIndex < open - i - g * programCount;
          bool again = and(real, owed[g] < 0), ended = and(real, owed[g] >= 0);
          pack(&states[kept], state[g], again, packing);
          pack(&waves[kept], intbits(wavelength[g]), again, packing);
          pack(&tallies[kept], owed[g], again, packing);
          pack(&places[done], owed[g], ended, packing);
          pack(&results[done], intbits(1.0f / wavelength[g]), ended, packing);
          kept += popcnt(packmask(again));
          done += popcnt(packmask(ended));
        }
      }
      open = kept;
    }
    for (uniform int i = 0; i < done; i++)
      final[first + places[i]] = floatbits(results[i]);
  }
}
