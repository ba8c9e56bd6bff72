/* The mean wait at a counter over many simulated days. Customers who face a long wait walk away.
 * Kind: random numbers and logf; trip counts that differ by lane; a continue that skips a draw. */
#include <math.h>
#include <stdint.h>

static inline float exponential(uint32_t *state, float mean) {
    uint32_t x = *state;
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    *state = x;
    return -mean * logf(((x >> 8) + 1) * 0x1p-24f);
}

void kernel(unsigned days, float closing, float service, float patience,
            const uint32_t *restrict seed, const float *restrict gap, float *restrict mean_wait) {
#pragma omp simd
    for (unsigned day = 0; day < days; day++) {
        uint32_t state = seed[day];
        float now = 0.0f, free_at = 0.0f, waited = 0.0f;
        unsigned served = 0;
        for (;;) {
            now += exponential(&state, gap[day]);
            if (now >= closing)
                break;
            float wait = free_at > now ? free_at - now : 0.0f;
            if (wait > patience)
                continue;
            free_at = now + wait + exponential(&state, service);
            waited += wait;
            served++;
        }
        mean_wait[day] = served ? waited / served : 0.0f;
    }
}
