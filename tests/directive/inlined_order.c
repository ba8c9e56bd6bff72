// LLVM merges the arms of a function before it inlines it. A lexically forward dependence between
// them still holds, and a function whose order it has kept needs no check.
// DEFINE: %{compare} = %python %S/../safety/Inputs/compare.py %weftcc %s %t -fopenmp-simd
// RUN: %{compare} | FileCheck %s
// RUN: %weftcc -O2 -fopenmp-simd -flto=thin -fweft-lanes=4 %s -o %t.lto && %t.lto > %t.got
// RUN: %t | diff - %t.got
#include <stdio.h>

enum { N = 64 };

static void merged(int i, int d, const int *c, int *a) {
    if (c[i])
        a[i + d] = i + 100;
    else
        a[i + d] = a[i] + 1;
}

static void deeper(int i, int d, const int *c, int *a) {
    a[2 * N + i] += 1;
    merged(i, d, c, a);
}

static void add(int *to, int amount) {
    *to += amount;
}

// No check could be made of these addresses.
static void scattered(int i, int d, const int *c, int *a) {
    for (int k = 0; k < 2; k++)
        if (c[i + k])
            add(&a[2 * c[N + i] + k], d);
}

#define KERNEL(step)                                                                               \
    __attribute__((noinline)) void with_##step(int n, int d, const int *c, int *a, int *sums) {    \
        _Pragma("omp simd") for (int i = 0; i < n; i++) {                                          \
            step(i, d, c, a);                                                                      \
            int sum = 0;                                                                           \
            for (int k = 0; k < n; k++)                                                            \
                sum = sum / 2 + c[i + k];                                                          \
            sums[i] = sum;                                                                         \
        }                                                                                          \
    }
// CHECK-DAG: vectorized with_merged
KERNEL(merged)
// CHECK-DAG: vectorized with_deeper
KERNEL(deeper)
// CHECK-DAG: vectorized with_scattered
KERNEL(scattered)

int main(void) {
    void (*kernels[])(int, int, const int *, int *, int *) = {with_merged, with_deeper,
                                                              with_scattered};
    for (int kernel = 0; kernel < 3; kernel++) {
        int c[2 * N], a[3 * N], sums[N];
        for (int i = 0; i < N; i++)
            c[i] = i % 2 == 0, c[N + i] = i * 5 % N;
        for (int i = 0; i < 3 * N; i++)
            a[i] = i;
        kernels[kernel](N, 1, c, a, sums);
        unsigned digest = 0;
        for (int i = 0; i < 3 * N; i++)
            digest = digest * 31 + a[i] + sums[i % N];
        printf("%x\n", digest);
    }
}
