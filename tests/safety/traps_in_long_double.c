// A helper's guarded division of long doubles does not run ahead of its loop.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#define _GNU_SOURCE
#include <fenv.h>
#define STEP x = x * x * .25f + .5f / (x + 2);
#define STEPS STEP STEP STEP STEP STEP STEP STEP STEP
float a[256], o[256];
volatile long double zero;
float helper(float x, long double s) {
    if (s != 0)
        x *= (float)(1 / s + 3 / s);
    STEPS STEPS STEPS STEPS return x;
}
__attribute__((noinline)) void f(float *restrict out, const float *in, int n, long double s) {
    for (int i = 0; i < n; i++)
        out[i] = helper(in[i], s);
}
int main(void) {
    feenableexcept(FE_DIVBYZERO);
    f(o, a, 256, zero);
}
