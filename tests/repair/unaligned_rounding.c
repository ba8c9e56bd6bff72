// Rounding to an integer works on arrays at any address, whichever vectorizer takes the loop.
// RUN: %weftcc -O3 %s -lm -o %t && %t
// RUN: %weftcc -O2 -fweft-lanes=6 %s -lm -o %t && %t
// RUN: %weftcc -O2 -ffast-math %s -lm -o %t && %t
// RUN: %weftcc -O2 -ffast-math -fno-weft-vectorize %s -lm -o %t && %t
// RUN: %weftcc -O2 -flto %s -lm -o %t && %t
#include <math.h>

#define KERNEL(name, Real, round)                                                                  \
    __attribute__((noinline)) void name(int n, int m, const Real *x, int *restrict y) {            \
        for (int i = 0; i < n; i++) {                                                              \
            int whole = (int)round(x[i]), value = 0;                                               \
            for (int k = 0; k < m; k++)                                                            \
                value = value * whole + 1;                                                         \
            y[i] = value;                                                                          \
        }                                                                                          \
        for (int i = 0; i < n; i++)                                                                \
            y[i] += (int)round(x[i]);                                                              \
    }

KERNEL(floats, float, rintf)
KERNEL(doubles, double, rint)
KERNEL(longs, float, lrintf)

__attribute__((optnone)) int main(void) {
    enum { N = 70 };
    _Alignas(16) float narrow[N + 1];
    _Alignas(16) double wide[N + 1];
    int y[3][N];
    for (int i = 0; i <= N; i++)
        wide[i] = narrow[i] = (float)i - 0.75f;
    floats(N, 2, narrow + 1, y[0]);
    doubles(N, 2, wide + 1, y[1]);
    longs(N, 2, narrow + 1, y[2]);
    for (int i = 0; i < 3 * N; i++)
        if (y[i / N][i % N] != 2 * (i % N) + 1)
            return 1;
    return 0;
}
