/* Fractions in lowest terms, by the binary algorithm for the greatest common divisor.
 * Kind: divergent inner loop over integers; neighbouring lanes are unrelated. */
#include <stdint.h>

/* Both must be positive. */
static inline uint32_t gcd(uint32_t a, uint32_t b) {
    int twos = __builtin_ctz(a | b);
    a >>= __builtin_ctz(a);
    do {
        b >>= __builtin_ctz(b);
        if (a > b) {
            uint32_t larger = a;
            a = b;
            b = larger;
        }
        b -= a;
    } while (b != 0);
    return a << twos;
}

void kernel(int n, const int *restrict numerator, const int *restrict denominator,
            int *restrict reduced) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int common = (int)gcd((uint32_t)numerator[i], (uint32_t)denominator[i]);
        reduced[i] = numerator[i] / common;
        reduced[n + i] = denominator[i] / common;
    }
}
