// LLVM merges both arms into one load and one store, which hides a lexically forward dependence.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=4 -w %s -o %t && %t | diff - %t.want
#include <stdio.h>

__attribute__((noinline)) void route(long n, const int *choice, const int *in, int *ahead,
                                     const int *behind, int *out) {
#pragma omp simd
    for (long i = 0; i < n; i++) {
        if (choice[i] & 2)
            ahead[i] = in[i];
        else
            out[i] = behind[i];
    }
}

int main(void) {
    enum { N = 40 };
    static int choice[N], in[N], line[N + 2], out[N];
    for (int i = 0; i < N; i++) {
        choice[i] = i + 2;
        in[i] = 100 + i;
    }
    route(N, choice, in, line + 2, line, out);
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
    return 0;
}
