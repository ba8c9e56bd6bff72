// Without threads, `omp loop` vouches for its iterations, and leaves the rest to the cost model.
// REQUIRES: avx2
// RUN: clang -O0 %s -o %t.plain -lm && %t.plain > %t.expected
// RUN: %weftcc -O2 -g -mavx2 -fopenmp-simd -Werror=weft -Rpass=vectorize %s -o %t -lm 2>&1 | FileCheck %s
// RUN: %t | diff %t.expected -
// RUN: %release_bin/weftcc -O2 -mavx2 -fopenmp -Werror=weft %s -o %t -lm && %t | diff %t.expected -
#include "Inputs/harness.h"
#include <math.h>

__attribute__((noinline)) void orbits(int n, const float *start, float *steps, const int *place) {
    // CHECK-DAG: :[[@LINE+1]]:1: remark: vectorized outer loop
#pragma omp parallel loop
    for (int i = 0; i < n; i++) {
        float z = start[i] / 64;
        int k = 0;
        for (; z < 4 && k < 200; k++)
            z = z * z + 0.26f;
        steps[place[i]] = k;
    }
}

KERNEL(scattered) {
    for (int i = 0; i < n; i++)
        c[i] = n - 1 - i;
    orbits(n, x, y, c);
}

KERNEL(clauses) {
    float sum = 0, t;
    int i = 0;
    // CHECK-DAG: :[[@LINE+1]]:1: remark: vectorized loop
#pragma omp loop bind(thread) reduction(+ : sum) private(t) lastprivate(i)
    for (i = 0; i < n; i++) {
        t = x[i] * y[i];
        sum += t;
    }
    results[0] = sum;
    results[1] = i;
#pragma omp target teams loop collapse(2) map(a)
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < n; column++)
            a[row * n + column] += row;
}

/* Math stays exact, and a loop that cannot be vectorized gets no warning. */
KERNEL(no_demands) {
#pragma omp loop bind(thread)
    for (int i = 0; i < n; i++)
        y[i] = expf(x[i] / 7);
#pragma omp loop bind(thread)
    for (int i = 0; i < n; i++)
        ((volatile int *)a)[i] = i;
}

int main(void) {
    RUN(scattered);
    RUN(clauses);
    RUN(no_demands);
}
