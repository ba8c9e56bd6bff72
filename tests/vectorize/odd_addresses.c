// Accesses that look like a plain vector's, and are not.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=8 -Werror=weft-not-vectorized %s -o %t && %t | diff - %t.want
#include <stdio.h>

// The first and last lane agree on the index, and those between do not.
__attribute__((noinline)) void hole(long n, int m, const int *in, int *out) {
#pragma omp simd
    for (long i = 0; i < n; i++) {
        int sum = 0;
        for (int j = 0; j < m; j++)
            sum = sum * 3 + in[(i < 3 || i > 5 ? i : 0) + j];
        out[i] = sum;
    }
}

struct __attribute__((aligned(16))) Aligned {
    int first;
};

// Only the lanes that are on are aligned.
__attribute__((noinline)) void every_fourth(long n, int m, const int *in, int *out) {
#pragma omp simd
    for (long i = 0; i < n; i++) {
        int sum = 0;
        if ((i + m) % 4 == 0)
            sum = ((const struct Aligned *)(in + i + m))->first;
        for (int j = 0; j < m; j++)
            sum = sum * 3 + j;
        out[i] = sum;
    }
}

int main(void) {
    enum { N = 21, M = 3 };
    static _Alignas(16) int in[N + M], out[2 * N];
    for (int i = 0; i < N + M; i++)
        in[i] = i * i + 1;
    hole(N, M, in, out);
    every_fourth(N, M, in, out + N);
    for (int i = 0; i < 2 * N; i++)
        printf("%d\n", out[i]);
    return 0;
}
