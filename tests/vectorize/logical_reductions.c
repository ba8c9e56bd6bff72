// Reductions by && and || that LLVM has turned into selects, or has mixed with other branches.
// RUN: %python %S/../safety/Inputs/compare.py %weftcc %s %t -fopenmp-simd | FileCheck %s
#include <stdio.h>

// Two operators start from 0 here, so only the form of the first tells which it is.
// CHECK-DAG: vectorized any_small
__attribute__((noinline)) int any_small(int n, const float *a) {
    unsigned char any = 0, sum = 0;
#pragma omp simd reduction(|| : any) reduction(+ : sum)
    for (long i = 0; i < n; i++) {
        _Bool is_small = (a[i] >= 0 && a[i] <= 255 ? (unsigned char)a[i] : 9) < 1;
        any = any || is_small;
        sum += 3;
    }
    return any + 2 * sum;
}

// The branch on `all` ends where the one that picks `last` does.
// CHECK-DAG: vectorized all_four
__attribute__((noinline)) int all_four(int n, int m, const int *a, int *out) {
    int all = 1;
#pragma omp simd reduction(&& : all)
    for (int i = 0; i < n; i++) {
        int last = 0;
        for (int k = 0; k < m; k++)
            last = k + i, all = 0;
        all = all && a[i] == 4;
        out[i] = last;
    }
    return all;
}

int main(void) {
    enum { N = 37 };
    for (int odd = 0; odd <= N; odd++) {
        float reals[N];
        int wholes[N], out[N];
        for (int i = 0; i < N; i++)
            reals[i] = i == odd ? 0.5f : i % 3 ? 1e20f : 7, wholes[i] = 4 + (i == odd);
        printf("%d %d", any_small(N, reals), all_four(N, 0, wholes, out));
        printf(" %d", all_four(N, 2, wholes, out));
        printf(" %d\n", out[odd % N]);
    }
}
