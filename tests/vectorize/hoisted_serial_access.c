// LLVM keeps bins[k[i]] in a register through the inner loop. The load and store that it leaves
// around that loop carry no mark of the array reduction, yet lanes may still collide on them.
// RUN: %weftcc -w -O2 -fopenmp-simd -fweft-lanes=8 %s -o %t && %t | FileCheck %s
// CHECK: 360 420
#include <stdio.h>

__attribute__((noinline)) void count(int n, int m, const int *k) {
    int bins[2] = {0};
#pragma omp simd reduction(+ : bins)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            bins[k[i] & 1] += j;
    printf("%d %d\n", bins[0], bins[1]);
}

int main(void) {
    int k[52];
    for (int i = 0; i < 52; i++)
        k[i] = i >= 24;
    volatile int m = 6;
    count(52, m, k);
    return 0;
}
