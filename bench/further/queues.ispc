// ISPC twin of queues.c. Both draws are made on every trip, so that their logarithms overlap, and a
// lane whose customer leaves takes the second one back. Masks are ints.
static inline uint32 next(uint32 x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ x << 5;
}

static inline float exponential(uint32 x, float mean) {
  return -mean * log((float)((int)(x >> 8) + 1) * 0x1p-24f);
}

export void kernel(uniform uint32 days, uniform float closing, uniform float service,
                   uniform float patience, const uniform uint32 seed[], const uniform float gap[],
                   uniform float mean_wait[]) {
  foreach (day = 0 ...(uniform int) days) {
    uint32 state = seed[day];
    float mean_gap = gap[day], now = 0.0f, free_at = 0.0f, waited = 0.0f;
    int served = 0;
    do {
      uint32 arrival = next(state);
      uint32 departure = next(arrival);
      now += exponential(arrival, mean_gap);
      float wait = max(free_at - now, 0.0f);
      float done = now + wait + exponential(departure, service);
      int stays = sign_extend(now < closing) & sign_extend(wait <= patience);
      state = select(stays < 0, (int)departure, (int)arrival);
      free_at = select(stays < 0, done, free_at);
      waited += floatbits(intbits(wait) & stays);
      served -= stays;
    } while (any(now < closing));
    mean_wait[day] = select(served != 0, waited / served, 0.0f);
  }
}
