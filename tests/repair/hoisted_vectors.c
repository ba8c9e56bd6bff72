// Vector arithmetic that never changes stays behind the test for traps.
// RUN: %compare | FileCheck %s
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>

static int rounds;
__attribute__((noinline)) static int goes_on(void) {
    return ++rounds % 4;
}

// A lane that finds no zero counts to the limit, which is too large to convert.
// CHECK: vectorized lengths
__attribute__((noinline)) void lengths(int n, const short *samples, int *out, size_t limit) {
    while (goes_on()) {
        for (int c = 0; c < n; c++) {
            int count = 0;
            for (size_t t = 0; t < limit && samples[(t * 48 + c) % 4]; t++)
                count += samples[(t * 48 + c) % 4] > n;
            out[c] = (int)sqrtf(count);
        }
    }
}

int main(void) {
    short samples[4] = {0};
    int out[64];
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
    lengths(64, samples, out, -1);
    printf("%d\n", out[63]);
}
