// An `omp atomic` loses no update, however it comes into a simd loop.
// RUN: clang -O0 -DHELPERS -DLOOPS %s -o %t.plain && %t.plain > %t.expected
// RUN: %weftcc -w -O2 -fopenmp-simd -fweft-lanes=8 -DHELPERS -DLOOPS %s -o %t && %t | diff %t.expected -
// RUN: for lto in thin full; do \
// RUN:   %release_bin/weftcc -O2 -fopenmp-simd -flto=$lto -DHELPERS -c %s -o %t.o && \
// RUN:   %release_bin/weftcc -w -O2 -fopenmp-simd -fweft-lanes=8 -flto=$lto -DLOOPS %s %t.o -o %t && \
// RUN:   %t | diff %t.expected - || exit 1; done
void bump(int *p, int by), bump_often(int *p, int by), bump_if(int *p, int by);
void bump_part(_Complex float *p);

#ifdef HELPERS
void bump(int *p, int by) {
#pragma omp atomic
    *p = *p + by;
}

void bump_often(int *p, int by) {
    for (int k = 0; k < by; k++) {
#pragma omp atomic
        *p ^= k * k;
    }
}

void bump_if(int *p, int by) {
#pragma omp atomic compare
    if (*p < by) {
        *p = by;
    }
}

void bump_part(_Complex float *p) {
#pragma omp atomic
    *p += 1;
}
#endif

#ifdef LOOPS
#include "Inputs/harness.h"

static inline void each(int n, void (*visit)(int *, int)) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        visit(&b[c[i]], a[i]);
}

KERNEL(plain) {
    each(n, bump);
}

KERNEL(in_loop) {
    each(n, bump_often);
}

KERNEL(compared) {
    each(n, bump_if);
}

KERNEL(complex) {
    _Complex float sums[8] = {0};
#pragma omp simd
    for (int i = 0; i < n; i++)
        bump_part(&sums[c[i]]);
    results[0] = __real__ sums[3];
}

int main(void) {
    RUN(plain);
    RUN(in_loop);
    RUN(compared);
    RUN(complex);
}
#endif
