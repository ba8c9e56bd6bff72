// Conversions from 64 bits, lookups in small tables, and private arrays indexed under a mask.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -fno-math-errno -fweft-print-plans \
// DEFINE:     -Werror=weft-not-vectorized -fverify-intermediate-code %s -lm -o %t
// RUN: %{check} -fweft-lanes=4 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s  < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 2> /dev/null && %t | diff - %t.want %}
#include "Inputs/fenced.h"

#include <stdint.h>

// CHECK: in convert after peepholes
KERNEL convert(int n, const uint64_t *restrict seed, double *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint64_t x = seed[i];
        for (int k = 0; k < n / 8; k++, x *= 0x9E3779B97F4A7C15U) {
            out[4 * k * n + i] = (double)x;
            out[(4 * k + 1) * n + i] = (double)(int64_t)x;
            out[(4 * k + 2) * n + i] = (float)(x >> 11);
            out[(4 * k + 3) * n + i] = (double)(x >> 12);
        }
    }
}

static const int primes[19] = {2,  3,  5,  7,  11, 13, 17, 19, 23, 29,
                               31, 37, 41, 43, 47, 53, 59, 61, 67};

KERNEL look_up(int n, const unsigned char *restrict start, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int at = start[i], sum = 0;
        for (; at < 19 || at % 5 != 0; at = (at * 7 + 3) % 23) {
            sum += at < 19 ? primes[at] : 1;
            if (sum > 300)
                break;
        }
        out[i] = sum;
    }
}

KERNEL walk(int n, const unsigned char *restrict start, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int stack[24], depth = 0, sum = 0;
        stack[depth++] = 1;
        while (depth > 0) {
            int node = stack[--depth];
            sum = sum * 3 % 1000 + node;
            if (node < 40 && (node ^ start[i]) % 5 != 0) {
                stack[depth++] = 2 * node;
                stack[depth++] = 2 * node + 1;
            }
        }
        out[i] = sum;
    }
}

int main(void) {
    enum { N = 51 };
    static const uint64_t edges[] = {0,
                                     1,
                                     UINT64_MAX,
                                     INT64_MAX,
                                     UINT64_C(1) << 63,
                                     (UINT64_C(1) << 53) + 1,
                                     (UINT64_C(1) << 63) + 1025,
                                     UINT64_C(0x1000001000000800)};
    uint64_t *seed = fenced_bytes(N * sizeof *seed);
    for (unsigned i = 0; i < sizeof edges / sizeof *edges; i++)
        seed[i] = edges[i];
    static double converted[4 * N * (N / 8)];
    convert(N, seed, converted);
    print_digest("convert", converted, sizeof converted);
    int out[N];
    look_up(N, fenced_bytes(N), out);
    print_digest("look_up", out, sizeof out);
    walk(N, fenced_bytes(N), out);
    print_digest("walk", out, sizeof out);
    return 0;
}
