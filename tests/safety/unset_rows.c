// The rows of a table are checked ahead of the nest only if the source uses each of them.
// RUN: %release_bin/weftcc -O2 -fweft-lanes=8 -gdwarf-4 %s -o %t && valgrind -q --error-exitcode=9 %t
#include <stdlib.h>
__attribute__((noinline)) void f(float *o, const float *x, const int *row, const int *kind, int r,
                                 int n) {
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = 0; k < r; k++) {
            long j = row[k];
            s += kind[k] == 1 ? x[j * n + i] : kind[k] == 2 ? x[j * n + i + 1] * 2 : 1;
        }
        o[i] = s;
    }
}
int main(void) {
    enum { N = 200, R = 30 };
    float *x = calloc(40 * N, 4), *o = malloc(4 * N);
    int *kind = calloc(R, 4), *row = malloc(4 * R);
    for (int k = 0; k < R; k += 2)
        kind[k] = 1, row[k] = k;
    f(o, x, row, kind, R, N);
    int wrong = o[3] != 15;
    free(x), free(o), free(kind), free(row);
    return wrong;
}
