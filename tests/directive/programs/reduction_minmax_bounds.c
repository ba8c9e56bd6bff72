/* Simd reductions: float min and max written as selects, a sum across an outer loop (every
   partial sum is exact), and an array reduction at a varying index, which may stay scalar. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"

__attribute__((noinline)) void bounds(int n, const float *x, float *box) {
    float lo = 1e9f, hi = -1e9f;
#pragma omp simd reduction(min : lo) reduction(max : hi)
    for (int i = 0; i < n; i++) { // expect: vectorized
        lo = x[i] < lo ? x[i] : lo;
        hi = x[i] > hi ? x[i] : hi;
    }
    box[0] = lo;
    box[1] = hi;
}

__attribute__((noinline)) double energy(int n, int reach, const float *x) {
    if (reach < 1)
        return 0.0;
    double total = 3.0;
#pragma omp simd simdlen(4) reduction(+ : total)
    for (int i = 0; i < n; i++) { // expect: vectorized
        double local = 0.0;
        for (int j = 1; j <= reach; j++)
            local += (double)x[i + j] - x[i];
        total += local * local;
    }
    return total;
}

__attribute__((noinline)) void octants(int n, const float *x, int *out) {
    int count[8] = {1, 2, 3, 4, 5, 6, 7, 8};
#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++)
        count[(int)x[i] & 7] += 1;
    for (int k = 0; k < 8; k++)
        out[k] = count[k];
}

UNOPTIMIZED
static void bounds_ref(int n, const float *x, float *box) {
    UNFUSED
    float lo = 1e9f, hi = -1e9f;
    for (int i = 0; i < n; i++) {
        lo = x[i] < lo ? x[i] : lo;
        hi = x[i] > hi ? x[i] : hi;
    }
    box[0] = lo;
    box[1] = hi;
}

UNOPTIMIZED
static double energy_ref(int n, int reach, const float *x) {
    UNFUSED
    if (reach < 1)
        return 0.0;
    double total = 3.0;
    for (int i = 0; i < n; i++) {
        double local = 0.0;
        for (int j = 1; j <= reach; j++)
            local += (double)x[i + j] - x[i];
        total += local * local;
    }
    return total;
}

UNOPTIMIZED
static void octants_ref(int n, const float *x, int *out) {
    UNFUSED
    int count[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (int i = 0; i < n; i++)
        count[(int)x[i] & 7] += 1;
    for (int k = 0; k < 8; k++)
        out[k] = count[k];
}

UNOPTIMIZED
int main(void) {
    static float x[CAP];
    float box[2], box_want[2];
    double total[1], total_want[1];
    int count[8], count_want[8];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int i = 0; i < CAP; i++)
            x[i] = (int)below(2001) - 1000;
        bounds(n, x, box);
        bounds_ref(n, x, box_want);
        CHECK(box, box_want, 2);
        total[0] = energy(n, 3 * t + 1, x);
        total_want[0] = energy_ref(n, 3 * t + 1, x);
        CHECK(total, total_want, 1);
        octants(n, x, count);
        octants_ref(n, x, count_want);
        CHECK(count, count_want, 8);
    }
    return bad;
}
