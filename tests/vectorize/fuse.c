// A product with two sums is fused into both, if contraction is allowed. The numbers are small
// integers, so fusing changes no result.
// REQUIRES: avx2
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{compile} = %weftcc -O2 -march=x86-64-v3 -fopenmp-simd -fweft-print-plans %s -o %t
// RUN: %{compile} -ffp-contract=fast 2>&1 | grep -c 'after peepholes' && %t | diff - %t.want
// RUN: %{compile} -ffp-contract=off 2> %t.plans && not grep 'after peepholes' %t.plans
#include <stdio.h>

__attribute__((noinline)) void mix(int n, int rounds, float *restrict a, float *restrict b) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = a[i], y = b[i];
        for (int k = 0; k < rounds; k++) {
            float product = x * y, ahead = product - x, behind = y - product;
            x = (float)((int)ahead % 19);
            y = (float)((int)behind % 23);
        }
        a[i] = x;
        b[i] = y;
    }
}

int main(void) {
    enum { N = 100 };
    float a[N], b[N];
    for (int i = 0; i < N; i++)
        a[i] = (float)(i % 17), b[i] = (float)(i % 7 - 3);
    mix(N, 5, a, b);
    for (int i = 0; i < N; i++)
        printf("%g %g\n", a[i], b[i]);
    return 0;
}
