// Nothing branches on the size of a loop that never runs, though LLVM has loaded it.
// RUN: %release_bin/weftcc -O2 -gdwarf-4 %s -lm -o %t && valgrind -q --error-exitcode=9 %t
#include <assert.h>
#include <math.h>
#include <stdlib.h>
enum { N = 200 };
struct Sizes {
    int n, flag, m;
};
double A[N * N], B[N * N];

__attribute__((noinline)) void by_flag(struct Sizes p[static restrict 1], double *restrict a,
                                       double *restrict b) {
    for (int i = 0; i < p->n; i++)
        if (p->flag)
            for (int j = 0; j < p->m; j++)
                a[j * N + i] += b[j * N + i];
}

__attribute__((noinline)) void by_data(struct Sizes p[static restrict 1], double *restrict a,
                                       double *restrict b) {
    for (int i = 0; i < p->n; i++) {
        b[i] = 1;
        if (a[i] > 1e9)
            for (int j = 0; j < p->m; j++)
                a[i * N + j + N] = sqrt(a[i * N + j + N]);
    }
}

__attribute__((noinline)) void by_mode(struct Sizes p[static restrict 1], double *restrict a) {
    for (int i = 0; i < p->n; i++) {
        a[i] += 1;
        if (p->flag == 2)
            for (int j = 0; j < 100; j++) {
                assert(i + j < p->m);
                a[i * N + j] += a[i];
            }
    }
}

int main(void) {
    struct Sizes *p = malloc(sizeof *p);
    p->flag = 0;
    for (p->n = 3; p->n < N; p->n += 100) {
        by_flag(p, A, B);
        by_data(p, A, B);
        by_mode(p, A);
    }
    free(p);
    return 0;
}
