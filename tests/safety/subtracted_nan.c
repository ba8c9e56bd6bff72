// A difference is not the sum with a negation: that would turn the sign of a NaN.
// RUN: %weftcc -O2 -fweft-lanes=8 %s -lm -o %t && %t
#include <math.h>
__attribute__((noinline)) float f(const float *a, const float *w, int n, int m) {
    float s = 0;
    for (int i = 0; i < n; i++) {
        float t = a[i];
        for (int k = 0; k < m; k++)
            t = t * .5f + w[k];
        s -= t;
    }
    return s;
}
int main(void) {
    static float a[203], w[30];
    a[50] = NAN;
    return signbit(f(a, w, 203, 30)) != 0;
}
