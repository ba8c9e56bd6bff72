// What an inner loop keeps at one address is stored after it, with the value that it had last.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O1 -fopenmp-simd -fweft-lanes=4 -Werror=weft-not-vectorized %s -o %t && %t | diff - %t.want
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=4 -Werror=weft-not-vectorized %s -o %t && %t | diff - %t.want
#include <stdio.h>

// The last store in the loop's text is not the last to run.
__attribute__((noinline)) void flag(int n, int m, int *out, const int *in) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            out[i] = j;
            if (in[j * n + i] & 1)
                out[i] = -7;
        }
    }
}

__attribute__((noinline)) void overwrite(int n, int m, unsigned even, int *restrict out,
                                         const int *restrict gate, const int *restrict in) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        for (int j = 1; j < m; j++) {
            for (int k = 0; k < m; k++)
                out[i] = 1;
            if (gate[i] & 2)
                for (unsigned k = 0; 2 * k != even; k++)
                    out[i] = in[i * 3 + j];
        }
    }
}

enum { N = 21, M = 3 };

static void print(const int *out) {
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
}

int main(void) {
    static int in[N * M], out[N];
    for (int i = 0; i < N * M; i++)
        in[i] = i * i / 3;
    flag(N, M, out, in);
    print(out);
    overwrite(N, M, 4, out, in, in);
    print(out);
    return 0;
}
