// A loop that Weft cannot take gets a reason, a warning that -Werror leaves alone, and clang's code.
// RUN: %weftcc -O2 -fopenmp-simd -Werror -Rpass-missed=weft-vectorize -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: clang -O2 -fopenmp-simd -w -c %s -o %t.clang.o && cmp %t.o %t.clang.o
// RUN: %weftcc -O2 -fopenmp-simd -fno-math-errno -w -c %s -o %t.o
// RUN: clang -O2 -fopenmp-simd -fno-math-errno -w -c %s -o %t.clang.o && cmp %t.o %t.clang.o
// RUN: %weftcc -O2 -fopenmp-simd -Wno-weft -c %s -o %t.o 2>&1 | count 0
// RUN: not %weftcc -O2 -fopenmp-simd -Werror=weft-not-vectorized -c %s -o %t.o

void irreducible(int n, int m, const int *skip, float *a) {
    // CHECK: :[[@LINE+1]]:1: remark: loop not vectorized: a jump into the middle of an inner loop
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int j = 0;
        if (skip[i])
            goto middle;
        do {
            a[i] = a[i] * a[i] + 1;
        middle:
            a[i] = 1 / a[i];
        } while (++j < m);
    }
}

void device(int n, int m, volatile int *port) {
    // CHECK: :[[@LINE+1]]:1: warning: loop not vectorized: it holds a volatile access
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            *port = i;
}

void shifted_rows(int n, int m, float g[][64]) {
    // CHECK: :[[@LINE+1]]:1: warning: iterations are not independent as the directive says
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            g[i + 1][j] = g[i][j + 1] / g[i + 1][j - 1];
}

void sincosf(float, float *, float *);

// While it is judged, a sine and a cosine stand in for each of these calls.
void turned(int n, float *a, float *b) {
    // CHECK: :[[@LINE+1]]:1: warning: loop not vectorized: it holds inline assembly
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sine, cosine;
        __asm__ volatile("");
        sincosf(b[i], &a[i], &b[i]);
        __builtin_sincosf(a[i], &sine, &cosine);
        b[i] += sine * cosine;
    }
}
