// No branch may depend on the second half of `a && b` where the first is false: it may never have
// been set.
// RUN: %release_bin/weftcc -O2 -fweft-lanes=8 -gdwarf-4 %s -o %t && valgrind -q --error-exitcode=9 %t
#include <stdlib.h>
enum { N = 64, M = 12 };
__attribute__((noinline)) void f(float *restrict o, const float *restrict a,
                                 const float *restrict w, float t, int n, int m) {
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = 0; k < m; k++) {
            float p = a[k * n + i], v = w[k * n + i]; /* w is set only where it matters */
            if (t / p > 2 && v > 0)
                s += p;
        }
        o[i] = s;
    }
}
int main(int argc, char **argv) {
    float *o = malloc(4 * N), *a = malloc(4 * N * M), *w = malloc(4 * N * M), s = 0;
    for (int i = 0; i < N * M; i++) {
        a[i] = i % 50 ? 100 : 1;
        if (i % 50 == 0)
            w[i] = 1;
    }
    f(o, a, w, 9 + argc, N - 1 + argc, M - 1 + argc);
    for (int i = 0; i < N; i++)
        s += o[i];
    free(o), free(a), free(w);
    return s != 16;
}
