// RUN: clang -w -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %weftcc -O2 -g -Rpass=loop-unroll-and-jam %s -o %t 2>&1 | FileCheck %s
// RUN: %t | diff %t.expected -
#include "Inputs/harness.h"

__attribute__((noinline)) void multiply(int rows, int columns, int *restrict out,
                                        const int *restrict matrix, const int *restrict in) {
    // CHECK: unroll_and_jam.c:[[@LINE+2]]:{{.*}} unroll and jammed loop by a factor of 4
#pragma unroll_and_jam(4)
    for (int i = 0; i < rows; i++) {
        int sum = 0;
        for (int j = 0; j < columns; j++)
            sum += matrix[i + 3 * j] * in[j];
        out[i] = sum;
    }
}

KERNEL(product) {
    multiply(n, n / 2, a, b, c);
}

// Jamming would read each element before the row above has written it.
KERNEL(skewed) {
#pragma unroll_and_jam(2)
    for (int i = 0; i < n / 8; i++)
        for (int j = 0; j < n / 8; j++)
            a[30 * (i + 1) + j] = a[30 * i + j + 1] + 1;
}

int main(void) {
    RUN(product);
    RUN(skewed);
}
