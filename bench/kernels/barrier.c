/* Payoffs of a knock-out call along random price paths.
 * Kind: integer and float work mixed; a libm call (expf); an early exit that differs by lane. */
#include <math.h>
#include <stdint.h>

static inline uint32_t next(uint32_t x) {
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
}

void kernel(int paths, int days, float drift, float volatility, float barrier,
            const uint32_t *restrict seed, float *restrict payoff) {
#pragma omp simd
    for (int p = 0; p < paths; p++) {
        uint32_t state = seed[p];
        float price = 100.0f, value = 0.0f;
        int day = 0;
        for (; day < days; day++) {
            state = next(state);
            /* The sum of two halves of the word, scaled to a variance of one. */
            float shock = (int)((state >> 16) + (state & 0xffff) - 0xffff) * 3.7376e-5f;
            price *= expf(drift + volatility * shock);
            if (price < barrier)
                break;
        }
        if (day == days && price > 100.0f)
            value = price - 100.0f;
        payoff[p] = value;
    }
}
