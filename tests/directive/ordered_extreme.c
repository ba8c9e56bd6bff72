// A minimum or maximum under `ordered simd` meets its NaNs and zeros in order, beside a reduction.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -w -fopenmp-simd -ffp-contract=off %s -o %t && %t | diff - %t.want
#include <math.h>
#include <stdio.h>
enum { N = 1024 };
float f[N], g[N];
int count;

__attribute__((noinline)) float greatest(int n) {
    float m = 0;
#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++) {
        float x = f[i] = g[i] * 2;
        count += x > 2;
#pragma omp ordered simd
        m = m > x ? m : x;
    }
    return m;
}

__attribute__((noinline)) float least(int n) {
    float m = 1;
#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++) {
        float x = f[i] = g[i] * 2;
        count += x > 2;
#pragma omp ordered simd
        if (x < m)
            m = x;
    }
    return m;
}

int main(void) {
    for (int i = 0; i < N; i++)
        g[i] = i % 9 + 1.1f;
    g[5] = 500;
    g[107] = NAN;
    printf("%g ", greatest(N));
    g[107] = -0.f;
    g[310] = 0;
    printf("%g\n", least(N));
}
