// Ahead of an error exit, a load sees a store that went to its local array through a chosen pointer.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#include <stdio.h>
#include <stdlib.h>
#define STEP x = x * x * .25f + .5f / (x + 2);
#define LOOP(name, how)                                                                            \
    __attribute__((how)) void name(float *restrict out, const float *a, const int *c, int n) {     \
        for (int i = 0; i < n; i++) {                                                              \
            float t[2] = {1, 1}, u[2] = {2, 2}, x = a[i];                                          \
            STEP STEP STEP STEP(c[i] & 4 ? t : u)[c[i] & 1] = x;                                   \
            x = t[0] + u[1];                                                                       \
            if (x < 0)                                                                             \
                abort();                                                                           \
            out[i] = x;                                                                            \
        }                                                                                          \
    }
LOOP(fast, noinline)
LOOP(plain, optnone)
float a[256], got[256], want[256];
int c[256];
int main(void) {
    for (int i = 0; i < 256; i++)
        a[i] = i % 3, c[i] = i * 13;
    fast(got, a, c, 256);
    plain(want, a, c, 256);
    for (int i = 0; i < 256; i++)
        if (got[i] != want[i])
            return printf("out[%d] = %g, not %g\n", i, got[i], want[i]), 1;
}
