// Under -fweft-check-facts a false claim stops the program, even where its output would be right.
// The claims here are false because the source has lied to the compiler.
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=8 -fweft-check-facts -include %S/Inputs/checker.h \
// RUN:     %s -o %t
// RUN: %t true
// RUN: not --crash %t order 2>&1 | FileCheck %s -DFACT=independence
// RUN: not --crash %t trips 2>&1 | FileCheck %s -DFACT='a bound on trips'
// RUN: not --crash %t range 2>&1 | FileCheck %s -DFACT='a range'
// RUN: not --crash %t bytes 2>&1 | FileCheck %s -DFACT='a range'
// RUN: not --crash %t lanes 2>&1 | FileCheck %s -DFACT='the place of each lane'
// CHECK: weft: a claim is false: [[FACT]]
#include <stdbool.h>
#include <string.h>

#define KERNEL __attribute__((noinline)) void
enum { N = 64 };

KERNEL shift(int n, int m, const int *from, int *to) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int v = from[i];
        for (int k = 0; k < m; k++)
            v = v * v;
        to[i] = v;
    }
}

KERNEL repeat(int n, long m, int *values) {
    __builtin_assume(m > 0 && m < 100);
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (long k = 0; k < m; k++)
            values[i] *= values[i];
}

KERNEL convert(int n, const unsigned long *wide, int *values) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        __builtin_assume(wide[i] < 128);
        values[i] = (int)((double)wide[i] / 3);
    }
}

KERNEL count(int n, int m, const bool *flags, int *values) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++)
            values[i] += flags[k * n + i];
}

int table[N];

KERNEL look_up(int n, int m, const long *keys, int *values) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++)
            values[i] += table[keys[i] + k];
}

int main(int argc, char **argv) {
    static int values[N + 1];
    static union {
        bool flags[2 * N];
        char bytes[2 * N];
    } data;
    const char *lie = argv[argc - 1];
    data.bytes[5] = strcmp(lie, "bytes") ? 1 : 2;
    shift(N, argc, values, values + !strcmp(lie, "order"));
    repeat(N, strcmp(lie, "trips") ? 5 : 500, values);
    unsigned long wide[N] = {[9] = strcmp(lie, "range") ? 5 : 1L << 40};
    convert(N, wide, values);
    count(N, argc, data.flags, values);
    long keys[N] = {[9] = strcmp(lie, "lanes") ? 5 : 1L << 32};
    look_up(N, argc, keys, values);
}
