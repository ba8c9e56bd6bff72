// A helper's guarded division stays guarded once it is inlined, whatever else the helper calls.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#define STEP x = x * x * .25f + .5f / (x + 2);
#define STEPS STEP STEP STEP STEP STEP STEP STEP STEP
float scale, a[256], o[256];
float helper(float x) {
    if (x > 5)
        x *= 1 / scale + 3 / scale;
    STEPS STEPS STEPS STEPS return sqrtf(x);
}
__attribute__((noinline)) void f(float *restrict out, const float *in, int n) {
    for (int i = 0; i < n; i++)
        out[i] = helper(in[i]);
}
int main(void) {
    feenableexcept(FE_DIVBYZERO);
    f(o, a, 256);
}
