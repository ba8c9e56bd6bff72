// Lanes that are off must not call fmodf with the divisor that the source has ruled out.
// RUN: %weftcc -O2 -fweft-lanes=4 %s -lm -o %t && %t
#include <errno.h>
#include <math.h>
enum { N = 256 };
__attribute__((noinline)) void f(float *restrict o, const float *p, const float *x, const int *k,
                                 int n) {
    for (int i = 0; i < n; i++) {
        float s = k[i];
        for (int j = 0; j < n; j++)
            s = s * .5f + p[j];
        if (x[i] > 0)
            s += fmodf((float)k[i], x[i]);
        o[i] = s;
    }
}
float o[N], p[N], x[N];
int k[N];
volatile int n = N;
int main(void) {
    for (int i = 0; i < N; i++)
        x[i] = i % 3, k[i] = i;
    errno = 0;
    f(o, p, x, k, n);
    return errno;
}
