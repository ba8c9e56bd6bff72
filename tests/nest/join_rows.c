// Rows that lie end to end run as one loop, and no others do.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -fopenmp-simd -Rpass=weft %s -o %t 2>&1 | FileCheck %s --implicit-check-not='remark: joined'
// RUN: %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 -ffp-contract=off -fopenmp-simd %s -o %t && %t | diff - %t.want %}
#include <stdio.h>

#define KERNEL(name)                                                                               \
    __attribute__((noinline)) long name(int n, int w, int pitch, unsigned *a, const unsigned *b)

KERNEL(padded) {
    for (int i = 0; i < n; i++)
        // CHECK: :[[@LINE+1]]:9: remark: joined rows
        for (int j = 0; j < w; j++)
            a[i * pitch + j] += 3 * b[i * w + j];
    return 0;
}

KERNEL(total) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        // CHECK: :[[@LINE+1]]:9: remark: joined rows
        for (int j = 0; j < w; j++)
            sum += a[i * pitch + j] ^ b[i * pitch + j];
    return sum;
}

KERNEL(collapsed) {
    // CHECK: :[[@LINE+1]]:1: remark: joined rows
#pragma omp simd collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < w; j++)
            a[i * w + j] = 5 * a[i * w + j] + pitch;
    return 0;
}

KERNEL(collapsed_with_gaps) {
#pragma omp simd collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < w; j++)
            a[i * (w + 1) + j] += pitch;
    return 0;
}

KERNEL(by_column) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < w; j++)
            a[i * w + j] += b[j] + pitch;
    return 0;
}

KERNEL(uses_previous_column) {
    long previous = 7;
    for (long i = 0; i < n; i++)
        for (long j = 0; j < w; j++) {
            a[i * w + j] += (int)previous;
            previous = j;
        }
    return 0;
}

KERNEL(adds_row_above) {
    for (int i = 1; i < n; i++)
        for (int j = 0; j < w; j++)
            a[i * w + j] += a[(i - 1) * w + j];
    return 0;
}

KERNEL(has_border) {
    for (int i = 0; i < n; i++)
        for (int j = 1; j < w; j++)
            a[i * w + j] += 2;
    return 0;
}

__attribute__((optnone)) int main(void) {
    __typeof__(padded) *kernels[] = {
        padded,         total,     collapsed, collapsed_with_gaps, by_column, uses_previous_column,
        adds_row_above, has_border};
    enum { SIZE = 400 };
    unsigned pool[2 * SIZE];
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        for (int shape = 0; shape < 200; shape++) {
            int n = shape % 23 - 1, w = shape % 11 - 1;
            for (int i = 0; i < 2 * SIZE; i++)
                pool[i] = i % 13;
            // The second array is apart from the first, or just behind it.
            const unsigned *b = shape % 7 ? pool + SIZE : pool;
            unsigned long sum = kernels[k](n, w, w + (shape % 3 == 0) + (w < 0), pool + 5, b);
            for (int i = 0; i < 2 * SIZE; i++)
                sum = 31 * sum + pool[i];
            printf("%lu\n", sum);
        }
    }
    return 0;
}
