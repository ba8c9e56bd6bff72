// fmax keeps the first of two zeros, so with no flag its terms keep their order.
// RUN: %weftcc -O2 -fweft-lanes=8 %s -lm -o %t && %t
#include <math.h>
__attribute__((noinline)) float f(const float *a, const float *w, int n, int m) {
    float s = -1;
    for (int i = 0; i < n; i++) {
        float t = a[i];
        for (int k = 0; k < m; k++)
            t = t * w[k];
        s = fmaxf(s, t);
    }
    return s;
}
int main(void) {
    static float a[203], w[30];
    for (int i = 0; i < 30; i++)
        w[i] = 1;
    for (int i = 0; i < 203; i++)
        a[i] = -1;
    a[9] = 0, a[20] = a[30] = -0.f;
    return signbit(f(a, w, 203, 30)) != 0;
}
