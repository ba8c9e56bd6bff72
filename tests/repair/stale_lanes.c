// Scalar code beside a vector loop does not convert what is left in a register's other lanes.
// RUN: %compare | FileCheck %s
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>

// CHECK: vectorized smooth
__attribute__((noinline)) void smooth(int n, int m, const int *gain, const int *in, int *out) {
    for (int c = 0; c < n; c++) {
        int state = 0;
        for (int t = 0; t < m; t++)
            out[t * n + c] = state = 0.75f * state + gain[c] * in[t * n + c];
    }
}

#define FILL(n) __asm__ volatile("movups %0, %%xmm" #n : : "m"(large) : "xmm" #n);
static void leave_large_numbers(void) {
    static const float large[4] = {1e30f, 1e30f, 1e30f, 1e30f};
    FILL(0) FILL(1) FILL(2) FILL(3) FILL(12) FILL(13) FILL(14) FILL(15)
}

int main(void) {
    enum { N = 40, M = 6 };
    static int gain[N], in[N * M], out[N * M];
    for (int i = 0; i < N * M; i++)
        gain[i % N] = 3, in[i] = i;
    feenableexcept(FE_INVALID);
    leave_large_numbers();
    smooth(N, M, gain, in, out);
    printf("%d\n", out[N * M - 1]);
}
