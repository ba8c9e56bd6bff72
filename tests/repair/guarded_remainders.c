// fmodf does not see the infinity that the source keeps from it.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#include <errno.h>
#include <math.h>
__attribute__((noinline)) void f(float *restrict o, const float *restrict x, int n) {
    for (int i = 0; i < n; i++)
        o[i] = fabsf(x[i]) < 1e6f ? fmodf(x[i], 360) : 0;
}
float o[256], x[256];
volatile int n = 256;
int main(void) {
    x[9] = INFINITY;
    errno = 0;
    f(o, x, n);
    return errno;
}
