// errno may be the only element that an inner loop comes to, or be read as a byte.
// RUN: %weftcc -O2 -fweft-lanes=4 -Rpass=weft-vectorize %s -lm -o %t 2>&1 | FileCheck %s
// RUN: %t
// CHECK-COUNT-2: remark: vectorized outer loop
#include <errno.h>
#include <math.h>
#define WORK                                                                                       \
    float t = x[i];                                                                                \
    for (int k = 0; k < m; k++)                                                                    \
        t = t * .999f + t * .001f;                                                                 \
    o[i] = sqrtf(t);
__attribute__((noinline)) void list(float *restrict o, int *restrict e, const float *restrict x,
                                    int n, int m, const int *flags, int count) {
    for (int i = 0; i < n; i++) {
        WORK int s = 0;
        for (int k = 0; k < count; k++)
            s = s * 31 % 7 + flags[k];
        e[i] = s;
    }
}
__attribute__((noinline)) void byte(float *restrict o, unsigned char *restrict e,
                                    const float *restrict x, int n, int m,
                                    const unsigned char *flag) {
    for (int i = 0; i < n; i++) {
        WORK e[i] = *flag;
    }
}
int main(void) {
    float o[64], x[64];
    int e[64], bad = 0;
    unsigned char c[64];
    for (int i = 0; i < 64; i++)
        x[i] = i == 21 ? -9 : 1;
    errno = 0;
    list(o, e, x, 64, 50, &errno, 1);
    bad |= e[20] != 0 || e[21] != EDOM;
    errno = 0;
    byte(o, c, x, 64, 50, (unsigned char *)&errno);
    bad |= (c[20] != 0 || c[21] != EDOM) << 1;
    return bad;
}
