// No watch tests an address that the source does not form, and that may be made of something unset.
// RUN: %release_bin/weftcc -O2 -gdwarf-4 %s -o %t && valgrind -q --error-exitcode=9 %t
#include <stdio.h>
#include <stdlib.h>
#define WORK(v) ((((v * v + 1) * v + 2) * v + (v + 3) / (v * v + 1)) / (v * v + 2))
struct Job {
    int n;
    long offset;
};
float O[200], E[200], A[200], X[200];

__attribute__((noinline)) void store_start(struct Job p[static restrict 1], float *o, float *e,
                                           const float *a, const float *x) {
    for (int i = 0; i < p->n; i++) {
        float t = x[i], v = a[(int)(t * t * .5f)];
        v = WORK(v);
        v = WORK(v);
        if (v > 1e9f)
            o[p->offset + i] = t;
    }
}

__attribute__((noinline)) void load_address(struct Job p[static restrict 1], float *o,
                                            float *restrict e, const float *a,
                                            const float *restrict x) {
    for (long i = 0; i < p->n; i++) {
        float t = x[i];
        long j = (int)(t * t * .5f);
        t = WORK(t);
        t = WORK(t);
        o[i] = t + j;
        if (t > 1e9f)
            e[i] = a[j + p->offset];
    }
}

int main(void) {
    struct Job *p = malloc(sizeof *p);
    p->n = 100;
    store_start(p, O, E, A, X);
    load_address(p, O, E, A, X);
    free(p);
}
