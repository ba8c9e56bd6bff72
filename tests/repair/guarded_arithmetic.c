// The scalar code around a vector loop takes no root or quotient that the source's tests keep away.
// RUN: %compare | FileCheck %s
// RUN: %weftcc -O3 -fweft-lanes=16 %s -lm -o %t && %t
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>

// CHECK-DAG: vectorized column_sums
__attribute__((noinline)) void column_sums(int n, int m, const int *a, int *sums, int end) {
    for (int j = 0; j < end; j++) {
        int total = 0;
        for (int k = 0; k < m; k++) {
            if (a[k * n + j] > 0)
                total += sqrtf(a[k * n + j]);
            total += a[k * n + j];
            sums[k * n + j] = total;
        }
    }
}

// With no match in a vector, no lane has an index to take the root of.
// CHECK-DAG: vectorized last_root
__attribute__((noinline)) int last_root(const int *a, int limit) {
    int last = -1;
    for (int i = 0; i < limit && a[i]; i++)
        if (a[i] > 9)
            last = sqrtf(i);
    return last;
}

int main(void) {
    static int a[200], sums[200];
    for (int i = 0; i < 200; i++)
        a[i] = i == 70 ? 10 : -1 - i % 3;
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
    for (int m = 1; m < 4; m++)
        column_sums(40, m, a, sums, 7);
    printf("%d %d\n", sums[86], last_root(a, 200));
}
