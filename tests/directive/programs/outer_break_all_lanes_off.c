/* Outer simd loops with divergent inner loops: an escape-time loop with a break, whose
   table pointer is null when every point breaks at once, and sparse rows of unequal length. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"

__attribute__((noinline)) void escape(int n, int limit, const float *re, const float *im,
                                      const float *damp, int *count) {
    if (limit < 1)
        return;
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        float x = re[i], y = im[i];
        int k;
        for (k = 0; k < limit; k++) {
            if (x * x + y * y > 4.0f)
                break;
            float nx = (x * x - y * y) * damp[k] + re[i];
            y = 2.0f * x * y + im[i];
            x = nx;
        }
        count[i] = k;
    }
}

__attribute__((noinline)) void sparse_rows(int n, const int *first, const int *col, const float *x,
                                           float *y) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        float acc = 0.5f;
        for (int e = first[i]; e < first[i + 1]; e++)
            acc = acc * 0.75f + x[col[e]];
        y[i] = acc;
    }
}

UNOPTIMIZED
static void escape_ref(int n, int limit, const float *re, const float *im, const float *damp,
                       int *count) {
    UNFUSED
    if (limit < 1)
        return;
    for (int i = 0; i < n; i++) {
        float x = re[i], y = im[i];
        int k;
        for (k = 0; k < limit; k++) {
            if (x * x + y * y > 4.0f)
                break;
            float nx = (x * x - y * y) * damp[k] + re[i];
            y = 2.0f * x * y + im[i];
            x = nx;
        }
        count[i] = k;
    }
}

UNOPTIMIZED
static void sparse_rows_ref(int n, const int *first, const int *col, const float *x, float *y) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        float acc = 0.5f;
        for (int e = first[i]; e < first[i + 1]; e++)
            acc = acc * 0.75f + x[col[e]];
        y[i] = acc;
    }
}

UNOPTIMIZED
int main(void) {
    static float re[CAP], im[CAP], damp[40], y[CAP], y_want[CAP];
    static int count[CAP], count_want[CAP], first[CAP + 1], col[6 * CAP];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int outside = 0; outside < 2; outside++) {
            for (int i = 0; i < CAP; i++) {
                re[i] = below(3000) / 1000.0f - 2.0f + 6.0f * outside;
                im[i] = below(2400) / 1000.0f - 1.2f;
                count[i] = count_want[i] = -1;
                y[i] = y_want[i] = -1.0f;
                first[i + 1] = first[i] + below(7);
                for (int e = first[i]; e < first[i + 1]; e++)
                    col[e] = below(CAP);
            }
            for (int k = 0; k < 40; k++)
                damp[k] = 1.0f - below(10) / 100.0f;
            escape(n, 40, re, im, outside ? NULL : damp, count);
            escape_ref(n, 40, re, im, outside ? NULL : damp, count_want);
            CHECK(count, count_want, CAP);
            sparse_rows(n, first, col, re, y);
            sparse_rows_ref(n, first, col, re, y_want);
            CHECK(y, y_want, CAP);
        }
    }
    return bad;
}
