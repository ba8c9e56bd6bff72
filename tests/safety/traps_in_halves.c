// Scalar code compares halves quietly, so their maximum in vectors needs the test for traps.
// REQUIRES: avx2
// RUN: %weftcc -O2 -march=x86-64-v3 %s -lm -o %t && %t
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
_Float16 a[256];
__attribute__((noinline)) void f(const _Float16 *in, int n, _Float16 *peak) {
    _Float16 s = *peak;
    for (int i = 0; i < n; i++) {
        _Float16 x = __builtin_elementwise_abs(in[i]);
        if (x > s)
            s = x;
    }
    *peak = s;
}
int main(void) {
    _Float16 peak = 0;
    a[77] = NAN;
    a[99] = 3;
    feenableexcept(FE_INVALID);
    f(a, 256, &peak);
    return peak != 3;
}
