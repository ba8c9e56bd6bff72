// Lanes can have copies of scratch, but jammed rows have none.
// REQUIRES: avx2
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -march=x86-64-v3 -fweft-skip-pass=nest-products,nest-interchange -Rpass=weft-vectorize %s -o %t 2> %t.remarks
// RUN: %t | diff - %t.want
// RUN: FileCheck %s --implicit-check-not='remark: jammed' < %t.remarks
#include <stdio.h>

enum { N = 64 };
static float a[N][N], b[N][N], c[N][N], row[N];

__attribute__((noinline)) void product(int n) {
    for (int i = 0; i < n; i++) {
        // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = row[j] = sum;
        }
    }
}

int main(void) {
    for (int i = 0; i < N * N; i++)
        a[i / N][i % N] = (float)(i % 7), b[i / N][i % N] = (float)(i % 5);
    product(N - 3);
    for (int i = 0; i < N; i++)
        printf("%g %g\n", row[i], c[i][i]);
}
