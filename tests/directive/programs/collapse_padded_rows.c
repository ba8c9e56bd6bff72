/* Collapsed simd nests: rows narrower than a vector with padding between them, and a
   triangular nest whose inner bound is the outer index. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#define MOST_TRIPS 1031
#include "../Inputs/self_check.h"

__attribute__((noinline)) void scale_rows(int n, int width, int pitch, const float *gain,
                                          float *m) {
#pragma omp simd collapse(2)
    for (int r = 0; r < n; r++) // expect: vectorized
        for (int c = 0; c < width; c++)
            m[r * pitch + c] = m[r * pitch + c] * gain[c] + r;
}

__attribute__((noinline)) long pair_gaps(int n, const int *x) {
    long total = 0;
#pragma omp simd collapse(2) reduction(+ : total)
    for (int i = 0; i < n; i++) // expect: vectorized
        for (int j = 0; j < i; j++)
            total += x[i] > x[j] ? x[i] - x[j] : 1;
    return total;
}

UNOPTIMIZED
static void scale_rows_ref(int n, int width, int pitch, const float *gain, float *m) {
    UNFUSED
    for (int r = 0; r < n; r++)
        for (int c = 0; c < width; c++)
            m[r * pitch + c] = m[r * pitch + c] * gain[c] + r;
}

UNOPTIMIZED
static long pair_gaps_ref(int n, const int *x) {
    UNFUSED
    long total = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            total += x[i] > x[j] ? x[i] - x[j] : 1;
    return total;
}

UNOPTIMIZED
int main(void) {
    static float gain[11], m[12 * CAP], want[12 * CAP];
    static int x[CAP];
    long total[1], total_want[1];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int width = 0; width <= 11; width += width < 3 ? 1 : 8) {
            for (int i = 0; i < 12 * CAP; i++)
                m[i] = want[i] = below(1000) / 7.0f;
            for (int c = 0; c < 11; c++)
                gain[c] = below(100) / 33.0f;
            scale_rows(n, width, width + 1, gain, m);
            scale_rows_ref(n, width, width + 1, gain, want);
            CHECK(m, want, 12 * CAP);
        }
        for (int i = 0; i < CAP; i++)
            x[i] = below(1000);
        total[0] = pair_gaps(n, x);
        total_want[0] = pair_gaps_ref(n, x);
        CHECK(total, total_want, 1);
    }
    return bad;
}
