// ISPC twin of barrier.c. Paths that are knocked out go on unmasked; the lowest price tells which.
static inline uint32 next(uint32 x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ x << 5;
}

export void kernel(uniform int paths, uniform int days, uniform float drift,
                   uniform float volatility, uniform float barrier, const uniform uint32 seed[],
                   uniform float payoff[]) {
  foreach (p = 0 ... paths) {
    uint32 state = seed[p];
    float price = 100.0f, lowest = 1e30f;
    for (uniform int day = 0; day < days; day++) {
      state = next(state);
      float shock = (int)((state >> 16) + (state & 0xffff) - 0xffff) * 3.7376e-5f;
      price *= exp(drift + volatility * shock);
      lowest = min(lowest, price);
      if (all(lowest < barrier))
        break;
    }
    payoff[p] = select(lowest < barrier, 0.0f, max(price - 100.0f, 0.0f));
  }
}
