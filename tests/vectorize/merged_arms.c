// LLVM merges both arms into one load and one store, which hides a lexically forward dependence.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=4 -w -Rpass=weft-vectorize %s -o %t 2>&1 | FileCheck %s
// RUN: %t | diff - %t.want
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

// The load of `out[i]` becomes one through `out` or `in`.
__attribute__((noinline)) void refresh(long n, const int *choice, const int *in, int *out,
                                       int *least) {
#pragma omp simd
    for (long i = 0; i < n; i++) { // CHECK: :[[@LINE-1]]:1: remark: vectorized
        if (choice[i] & 2)
            out[i] = in[i];
        out[i] += 1;
        if (least[i] > choice[i])
            least[i] = choice[i];
    }
}

// So do the two stores.
__attribute__((noinline)) void either(long n, const int *restrict choice, const int *in,
                                      int *restrict copies, int *ones) {
#pragma omp simd
    for (long i = 0; i < n; i++) { // CHECK: :[[@LINE-1]]:1: remark: vectorized
        if (choice[n - 1] & 2)
            copies[i] = in[i];
        else
            ones[i] = 1;
    }
}

int main(void) {
    enum { N = 40 };
    static int choice[N], in[N], line[N + 2], out[N + 1];
    for (int i = 0; i < N; i++) {
        choice[i] = i + 2;
        in[i] = 100 + i;
    }
    route(N, choice, in, line + 2, line, out);
    refresh(N, choice, in, out, line);
    refresh(N, choice, line + 1, line, in);
    either(N, choice, in, line, out);
    either(N - 2, choice, out, line, out + 1);
    for (int i = 0; i < N; i++)
        printf("%d %d\n", out[i], line[i]);
    return 0;
}
