// A division stays behind the call that would have ended the program.
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=4 %s -lm -o %t && %t
#include <stdlib.h>
volatile long big;
__attribute__((noinline)) void need(int ok) {
    if (!ok)
        exit(0);
}
__attribute__((noinline)) void note(long q) {
    if (q > 1000)
        big = q;
}
__attribute__((noinline)) void f(long *restrict o, const long *a, const long *d, int n) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        long x = a[i], y = d[i];
        need(y != 0);
        long q = x / y;
        note(q);
        o[i] = q;
    }
}
int main(void) {
    long o[64], a[64], d[64];
    for (int i = 0; i < 64; i++)
        a[i] = i, d[i] = i != 21;
    f(o, a, d, 64);
    return 1;
}
