// The second half of a loop's test must not be branched on first if it may never have been set.
// RUN: %release_bin/weftcc -O2 -fweft-lanes=8 -gdwarf-4 %s -o %t && valgrind -q --error-exitcode=9 %t
#include <stdlib.h>
enum { N = 64 };
struct options {
    int limit;
}; /* set only when some point needs it */
__attribute__((noinline)) void f(float *restrict o, const float *restrict a,
                                 const struct options c[restrict static 1], int n) {
    for (int i = 0; i < n; i++) {
        float z = a[i];
        int k = 0;
        do {
            z = z * z + 1;
            z = z * z + .5f;
            k++;
        } while (z < 4 && k < c->limit);
        o[i] = z;
    }
}
float o[N], a[N];
int main(int argc, char **argv) {
    struct options *volatile c = malloc(sizeof *c);
    for (int i = 0; i < N; i++)
        a[i] = 2;
    f(o, a, c, N - 1 + argc);
    free(c);
    return o[3] != 25.5f;
}
