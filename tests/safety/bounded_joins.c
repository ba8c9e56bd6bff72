// An address that comes from a finished counter, or from one of several branches, has bounds, and a
// check before the loop tells it from another array. The arrays here overlap in every way.
// RUN: %compare | FileCheck %s
#include <stdio.h>

#define KERNEL __attribute__((noinline)) void

// CHECK-DAG: vectorized after_search
KERNEL after_search(int n, int m, const int *keys, const int *values, int *out) {
    for (int i = 0; i < n; i++) {
        int k = 0;
        while (k < m && keys[k * n + i] % 5 != 0)
            k++;
        out[i] = values[k * n + i] + 1;
    }
}

// CHECK-DAG: vectorized after_branch
KERNEL after_branch(int n, int m, const int *keys, const int *values, int *out) {
    for (int i = 0; i < n; i++) {
        long at = i + 3;
        if (keys[i] % 3 == 0) {
            for (int k = 0; k < m; k++)
                out[i] += keys[k * n + i];
            at = 2L * n + i;
        }
        out[i] += values[at];
    }
}

int main(void) {
    enum { N = 24, M = 3, SIZE = 8 * N };
    for (int kernel = 0; kernel < 2; kernel++) {
        for (int place = 0; place <= SIZE - N; place++) {
            unsigned keys[SIZE], memory[SIZE], digest = 0;
            for (int i = 0; i < SIZE; i++)
                keys[i] = i * i % 11 + i / N, memory[i] = i;
            (kernel ? after_branch : after_search)(N, M, (int *)keys, (int *)memory + 2 * N,
                                                   (int *)memory + place);
            for (int i = 0; i < SIZE; i++)
                digest = digest * 31 + memory[i];
            printf("%x\n", digest);
        }
    }
}
