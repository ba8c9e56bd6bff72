// A value that inner loops set anew, and that lanes take out of the loop around them at two places.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=24 %s -o %t.fast && %t.fast | diff %t.want -
#include <stdio.h>

enum { N = 96 };

__attribute__((noinline)) void walk(int n, int m, const signed char *values,
                                    const signed char *limits, const signed char *goes_on,
                                    long *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        long state = 1, level = 1, k = 0;
        for (long j = 0; j < 7 && level > limits[i + 2]; j++) {
            for (k = 1; k < m; k++) {
                if (state < 1) {
                    state = limits[j];
                    goto skipped;
                }
                state = values[i + j];
            }
            level ^= k;
        skipped:
            if (goes_on[j * n + i] < 1)
                break;
        }
        out[i] = state;
    }
}

int main(void) {
    static signed char data[3][8 * N];
    unsigned seed = 1;
    for (int i = 0; i < 3 * 8 * N; i++) {
        seed = seed * 1103515245 + 12345;
        data[i % 3][i / 3] = (signed char)((int)(seed >> 16 & 15) - (i % 3 == 2 ? 3 : 10));
    }
    long out[N];
    for (int m = 0; m < 5; m++) {
        walk(N, m, data[0], data[1], data[2], out);
        for (int i = 0; i < N; i++)
            printf("%ld\n", out[i]);
    }
    return 0;
}
