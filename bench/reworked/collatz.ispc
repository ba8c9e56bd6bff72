// ISPC twin of collatz.c. A round takes an odd step and all the halvings after it, counted from a
// float's exponent. That maps 1 to 1, so only the count is masked. Several gangs run at once to
// hide the latency, and every few rounds a batch's unfinished numbers are packed together.
#define BATCH 4096
#define ROUNDS 12
#define LANES 48
#define GANGS (LANES / TARGET_WIDTH)

static inline int trailing_zeros(uint32 x) {
  return (int)(intbits((float)(int)(x & -x)) >> 23) - 127;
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

export void kernel(uniform int n, const uniform uint32 start[], uniform int length[]) {
  // A tally holds a number's place in the batch above its 16-bit count of steps.
  uniform int terms[BATCH + LANES], tallies[BATCH + LANES], finished[BATCH + LANES];
  // Entry m lists the set bits of m, four bits for each.
  uniform uint32 packing[256];
  packing[0] = 0;
  for (uniform int m = 1; m < 256; m++)
    packing[m] = packing[m & (m - 1)] << 4 | count_trailing_zeros(m);

  for (uniform int first = 0; first < n; first += BATCH) {
    uniform int open = min(BATCH, n - first), done = 0;
    foreach (i = 0 ... open) {
      int zeros = trailing_zeros(start[first + i]) & 31;
      terms[i] = start[first + i] >> zeros;
      tallies[i] = i << 16 | zeros;
    }
    while (open > 0) {
      uniform int kept = 0;
      for (uniform int i = 0; i < open; i += LANES) {
        uint32 x[GANGS];
        int tally[GANGS];
#pragma unroll
        for (uniform int g = 0; g < GANGS; g++) {
          x[g] = terms[i + g * programCount + programIndex];
          tally[g] = tallies[i + g * programCount + programIndex];
        }
#pragma nounroll
        for (uniform int r = 0; r < ROUNDS; r++) {
#pragma unroll
          for (uniform int g = 0; g < GANGS; g++) {
            uint32 next = x[g] + (x[g] >> 1) + 1;
            int zeros = trailing_zeros(next);
            tally[g] += (zeros + 2) & ~sign_extend(x[g] == 1);
            x[g] = next >> zeros;
          }
        }
#pragma unroll
        for (uniform int g = 0; g < GANGS; g++) {
          bool real = programIndex < open - i - g * programCount;
          bool again = and(real, x[g] != 1), ended = and(real, x[g] == 1);
          pack(&terms[kept], x[g], again, packing);
          pack(&tallies[kept], tally[g], again, packing);
          pack(&finished[done], tally[g], ended, packing);
          kept += popcnt(packmask(again));
          done += popcnt(packmask(ended));
        }
      }
      open = kept;
    }
    for (uniform int i = 0; i < done; i++)
      length[first + (finished[i] >> 16)] = finished[i] & 0xffff;
  }
}
