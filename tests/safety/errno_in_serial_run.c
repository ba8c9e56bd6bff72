// A math call sets errno also where it lies among instructions that have no vector form.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#include <errno.h>
#include <math.h>
#include <stdio.h>
__attribute__((noinline)) void reads(float *restrict o, int *restrict e, const float *restrict x,
                                     int n, int m) {
    for (int i = 0; i < n; i++) {
        float t = x[i];
        for (int k = 0; k < m; k++)
            t = t * .999f + t * .001f;
        int a, b, v = __builtin_mul_overflow(i, m, &a);
        t = sqrtf(t * (a + 1));
        v |= __builtin_add_overflow(a, t > 3, &b);
        o[i] = t + b + v;
        e[i] = errno;
    }
}
__attribute__((noinline)) void leaves(float *restrict o, long double *restrict l,
                                      const float *restrict x, const float *restrict y, int n,
                                      int m) {
    for (int i = 0; i < n; i++) {
        float t = x[i];
        for (int k = 0; k < m; k++)
            t = t * .999f + t * .001f;
        l[i] = sqrtf(t * l[i]);
        o[i] = expf(y[i]);
    }
}
int main(void) {
    float o[64], x[64], y[64];
    int e[64], bad = 0;
    long double l[64];
    for (int i = 0; i < 64; i++)
        x[i] = y[i] = l[i] = 1;
    x[21] = -9, y[20] = 1000;
    errno = 0;
    reads(o, e, x, 64, 50);
    bad |= e[20] != 0 || e[21] != EDOM;
    errno = 0;
    leaves(o, l, x, y, 64, 50);
    bad |= (errno != EDOM) << 1;
    return bad;
}
