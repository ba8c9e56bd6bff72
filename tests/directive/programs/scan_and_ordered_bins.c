/* Simd loops with a serial part: an inclusive prefix sum, and a loop that does arithmetic
   per element and then updates a shared bin inside an ordered simd block. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"
#include <math.h>

__attribute__((noinline)) int running_total(int n, int start, const int *in, int *prefix) {
    int sum = start;
#pragma omp simd reduction(inscan, + : sum)
    for (int i = 0; i < n; i++) { // expect: vectorized
        sum += in[i];
#pragma omp scan inclusive(sum)
        prefix[i] = sum;
    }
    return sum;
}

__attribute__((noinline)) void radial_bins(int n, const float *x, const float *y, float *bin) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        float r = sqrtf(x[i] * x[i] + y[i] * y[i]);
        float weight = x[i] / (1.0f + r);
        int b = (int)r & 3;
#pragma omp ordered simd
        {
            bin[b] = bin[b] * 0.5f + weight;
        }
    }
}

UNOPTIMIZED
static int running_total_ref(int n, int start, const int *in, int *prefix) {
    UNFUSED
    int sum = start;
    for (int i = 0; i < n; i++) {
        sum += in[i];
        prefix[i] = sum;
    }
    return sum;
}

UNOPTIMIZED
static void radial_bins_ref(int n, const float *x, const float *y, float *bin) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        float r = sqrtf(x[i] * x[i] + y[i] * y[i]);
        float weight = x[i] / (1.0f + r);
        int b = (int)r & 3;
        {
            bin[b] = bin[b] * 0.5f + weight;
        }
    }
}

UNOPTIMIZED
int main(void) {
    static int in[CAP], prefix[CAP], prefix_want[CAP];
    static float x[CAP], y[CAP];
    float bin[4], bin_want[4];
    int total[1], total_want[1];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int i = 0; i < CAP; i++) {
            in[i] = (int)below(200) - 90;
            prefix[i] = prefix_want[i] = -1;
            x[i] = below(500) / 100.0f;
            y[i] = below(500) / 100.0f;
        }
        for (int k = 0; k < 4; k++)
            bin[k] = bin_want[k] = k;
        total[0] = running_total(n, 40, in, prefix);
        total_want[0] = running_total_ref(n, 40, in, prefix_want);
        CHECK(prefix, prefix_want, CAP);
        CHECK(total, total_want, 1);
        radial_bins(n, x, y, bin);
        radial_bins_ref(n, x, y, bin_want);
        CHECK(bin, bin_want, 4);
    }
    return bad;
}
