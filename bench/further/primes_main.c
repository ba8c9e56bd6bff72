#include "../harness.h"

void kernel(int count, const uint32_t *candidate, uint8_t *prime);

enum { N = 5003 };
static uint32_t *candidate;
static uint8_t *prime;

static void call(void) {
    kernel(N, candidate, prime);
}

static int has_small_factor(uint32_t n) {
    for (uint32_t d = 3; d < 100; d += 2)
        if (n % d == 0)
            return 1;
    return 0;
}

int main(int argc, char **argv) {
    /* As in a search for primes, the candidates are what a small sieve leaves. */
    candidate = allocate(N, sizeof *candidate);
    for (int i = 0; i < N; i++) {
        do
            candidate[i] = random_u32() >> 1 | 1u << 28 | 1;
        while (has_small_factor(candidate[i]));
    }
    prime = allocate(N, sizeof *prime);
    return run(argc, argv, call, (struct result){'B', prime, N});
}
