/* Energies of photons after several Compton scatterings, in units of the electron's rest energy.
 * Kind: rejection sampling with a generator for each lane, inside a uniform loop. */
#include <stdint.h>

static inline float next_random(uint32_t *state) {
    uint32_t x = *state;
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    *state = x;
    return (x >> 8) / 16777216.0f;
}

/* Draws an angle from the Klein-Nishina distribution, whose peak is 2. */
static inline float scatter(float energy, uint32_t *state) {
    float kept, density;
    do {
        float cosine = 2.0f * next_random(state) - 1.0f;
        kept = 1.0f / (1.0f + energy * (1.0f - cosine));
        density = kept * kept * (kept + 1.0f / kept - 1.0f + cosine * cosine);
    } while (2.0f * next_random(state) > density);
    return energy * kept;
}

void kernel(int n, int collisions, const uint32_t *restrict seed, const float *restrict initial,
            float *restrict final) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t state = seed[i];
        float energy = initial[i];
        for (int c = 0; c < collisions; c++)
            energy = scatter(energy, &state);
        final[i] = energy;
    }
}
