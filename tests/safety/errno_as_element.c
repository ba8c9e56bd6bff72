// &errno is an array of one, so a subscript does not rule it out.
// RUN: %weftcc -O2 -fweft-lanes=8 %s -lm -o %t && %t
#include <errno.h>
#include <math.h>
__attribute__((noinline)) void f(const float *restrict a, const float *restrict w,
                                 float *restrict o, int *codes, int slot, int *restrict status,
                                 int n, int m) {
    for (int i = 0; i < n; i++) {
        float t = a[i];
        for (int k = 0; k < m; k++)
            t = t * w[k];
        o[i] = sqrtf(t);
        status[i] = codes[slot];
    }
}
int main(void) {
    enum { N = 203 };
    static float a[N], w[30], o[N];
    static int status[N];
    for (int i = 0; i < 30; i++)
        w[i] = 1;
    a[50] = -1;
    errno = 0;
    f(a, w, o, &errno, 0, status, N, 30);
    return status[49] != 0 || status[50] != EDOM;
}
