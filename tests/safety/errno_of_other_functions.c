// The errors of a function with no vector form come in the order of the iterations too.
// RUN: %weftcc -O2 -fopenmp-simd %s -lm -o %t && %t
#include <errno.h>
#include <math.h>
enum { N = 256 };
__attribute__((noinline)) void f(float *restrict o, float *restrict p, const float *x, int n) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        p[i] = tgammaf(x[i] - 1001);
        o[i] = expf(x[i]);
    }
}
float o[N], p[N], x[N];
volatile int n = N;
int main(void) {
    x[N - 3] = 1000;
    errno = 0;
    f(o, p, x, n);
    return errno != EDOM;
}
