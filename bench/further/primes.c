/* Which odd numbers from 63 up to 2^31 are prime, by Miller-Rabin in Montgomery's arithmetic.
 * Kind: 32 by 32 to 64-bit products; divergent loops inside a short one, with early returns. */
#include <stdbool.h>
#include <stdint.h>

/* a * b / 2^32 modulo n, where n * inverse is 1 modulo 2^32. */
static inline uint32_t multiply(uint32_t a, uint32_t b, uint32_t n, uint32_t inverse) {
    uint64_t product = (uint64_t)a * b;
    uint32_t high = product >> 32, excess = (uint64_t)((uint32_t)product * inverse) * n >> 32;
    return high < excess ? high - excess + n : high - excess;
}

static inline bool is_prime(uint32_t n) {
    static const uint32_t witnesses[3] = {2, 7, 61};
    uint32_t inverse = n;
    for (int k = 0; k < 4; k++)
        inverse *= 2 - n * inverse;
    uint32_t one = -n % n, odd = n - 1;
    int twos = 0;
    while (odd % 2 == 0) {
        odd /= 2;
        twos++;
    }
    for (int w = 0; w < 3; w++) {
        uint32_t base = (uint64_t)witnesses[w] * one % n, x = one;
        for (uint32_t e = odd; e != 0; e >>= 1) {
            if (e & 1)
                x = multiply(x, base, n, inverse);
            base = multiply(base, base, n, inverse);
        }
        if (x == one)
            continue;
        for (int k = 1; k < twos && x != n - one; k++)
            x = multiply(x, x, n, inverse);
        if (x != n - one)
            return false;
    }
    return true;
}

void kernel(int count, const uint32_t *restrict candidate, uint8_t *restrict prime) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        prime[i] = is_prime(candidate[i]);
}
