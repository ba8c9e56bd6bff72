// A guess at a stride must not be tested early on fields that the source never reads.
// RUN: %release_bin/weftcc -O2 -fweft-lanes=8 -gdwarf-4 %s -o %t && valgrind -q --error-exitcode=9 %t
#include <stdlib.h>
enum { N = 64, M = 12 };
struct options {
    int off, last;
}; /* set only when there are negative samples */
__attribute__((noinline)) void f(float *restrict o, const float *restrict a,
                                 const struct options c[restrict static 1], int n, int m) {
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = 0; k < m; k++) {
            float p = a[k * n + i];
            s = s * .5f + p;
            if (p < 0) {
                int j = i + k + c->off;
                s += a[j < c->last ? j : c->last];
            }
        }
        o[i] = s;
    }
}
float o[N], a[N * M];
int main(int argc, char **argv) {
    struct options *volatile c = malloc(sizeof *c);
    f(o, a, c, N - 1 + argc, M - 1 + argc);
    free(c);
    return o[3] != 0;
}
