// ISPC twin of bloom.c. Words are loaded lane by lane, which beats a gather. Every probe is made,
// since some lane nearly always needs it and the test costs more than it saves.
static inline uint64 mix(uint64 x) {
  x = (x ^ x >> 32) * 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9ull;
  return x ^ x >> 32;
}

export uniform uint64 kernel(uniform uint64 n, uniform uint32 bits, uniform uint32 probes,
                             const uniform uint32 filter[], const uniform uint64 keys[],
                             uniform uint8 present[]) {
  int hits = 0;
  foreach (i = 0 ...(uniform int) n) {
    uint64 hash = mix(keys[i]);
    uint32 at = (uint32)hash, stride = (uint32)(hash >> 32) | 1, held = 1;
    for (uniform uint32 k = 0; k < probes; k++, at += stride) {
      uint32 place = (at & (bits - 1)) >> 5, word;
#pragma unroll
      for (uniform int lane = 0; lane < programCount; lane++)
        word = insert(word, lane, filter[extract(place, lane)]);
      held &= word >> (at & 31);
    }
    present[i] = (uint8)held;
    hits += held;
  }
  return reduce_add(hits);
}
