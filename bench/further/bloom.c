/* Which keys a Bloom filter may hold, and how many of them there are.
 * Kind: 64-bit hashing; size_t indices; a short loop of lookups with an early return; a count. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline uint64_t mix(uint64_t x) {
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9u;
    return x ^ x >> 32;
}

static inline bool may_hold(const uint32_t *filter, uint32_t mask, unsigned probes, uint64_t key) {
    uint64_t hash = mix(key);
    uint32_t at = (uint32_t)hash, stride = (uint32_t)(hash >> 32) | 1;
    for (unsigned k = 0; k < probes; k++) {
        uint32_t bit = (at + k * stride) & mask;
        if (!(filter[bit / 32] >> bit % 32 & 1))
            return false;
    }
    return true;
}

/* `bits` is a power of two. */
size_t kernel(size_t n, uint32_t bits, unsigned probes, const uint32_t *restrict filter,
              const uint64_t *restrict keys, uint8_t *restrict present) {
    size_t hits = 0;
#pragma omp simd reduction(+ : hits)
    for (size_t i = 0; i < n; i++) {
        present[i] = may_hold(filter, bits - 1, probes, keys[i]);
        hits += present[i];
    }
    return hits;
}
