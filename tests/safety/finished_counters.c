// Where an inner loop stopped differs from one iteration to the next, so a subscript that uses its
// counter afterwards may name one element for several of them.
// RUN: %compare | grep -v ' main$' | FileCheck %s --implicit-check-not='vectorized'
#include "../vectorize/Inputs/fenced.h"

enum { N = 256 };

#define SETTLE(k)                                                                                  \
    long k = 0;                                                                                    \
    float v = x[i];                                                                                \
    do                                                                                             \
        v = v / 2 - 0.01f / (1 + v * v), k++;                                                      \
    while (v > 1)

// Its updates run in order.
// CHECK: vectorized arrivals{{$}}
KERNEL arrivals(long n, const float *restrict x, int *restrict bin) {
    for (long i = 0; i < n; i++) {
        SETTLE(k);
        bin[i + k] += 1;
    }
}

KERNEL arrivals_in_a_later_loop(long n, const float *restrict x, int *restrict bin) {
    for (long i = 0; i < n; i++) {
        SETTLE(k);
#pragma nounroll
        for (long row = 0; row < 3 && bin[row * 300 + i + k] < 9; row++)
            bin[row * 300 + i + k] += 1;
    }
}

// Reading there is harmless.
// CHECK: vectorized departures
KERNEL departures(long n, const float *restrict x, int *restrict bin) {
    for (long i = 0; i < n; i++) {
        SETTLE(k);
        bin[i] = (int)x[i + k];
    }
}

int main(void) {
    static float x[N + 20];
    static int bin[900];
    for (int i = 0; i < N + 20; i++)
        x[i] = (float)(1000 >> i % 8);
    arrivals(N, x, bin);
    print_digest("arrivals", bin, sizeof bin);
    arrivals_in_a_later_loop(N, x, bin);
    print_digest("later", bin, sizeof bin);
    departures(N, x, bin);
    print_digest("departures", bin, sizeof bin);
}
