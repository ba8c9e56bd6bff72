// errno ends as the last failing call leaves it, and each iteration that reads it sees its own.
// RUN: %compare | grep -v ' main$' | FileCheck %s --implicit-check-not='vectorized'
// RUN: %compare -fopenmp-simd > /dev/null
#include "../vectorize/Inputs/fenced.h"

#include <errno.h>
#include <math.h>

enum { N = 70, ROWS = 3 };

#define NEST(name, inner, after)                                                                   \
    KERNEL name(int n, int m, const double *restrict a, double *restrict out) {                    \
        _Pragma("omp simd") for (int i = 0; i < n; i++) {                                          \
            double sum = 0;                                                                        \
            for (int k = 0; k < m && a[k * n + i] < 5000; k++)                                     \
                sum = sum / 3 + inner(a[k * n + i]);                                               \
            out[i] = sum + after(a[i]);                                                            \
        }                                                                                          \
    }
// CHECK: vectorized two_functions
NEST(two_functions, sqrt, log)
// CHECK: vectorized one_in_a_loop
NEST(one_in_a_loop, log, fabs)
// CHECK: vectorized from_a_library
NEST(from_a_library, cosh, acosh)

// CHECK: vectorized guarded
#define GUARDED_LOG(x) ((x) > 0 ? log(x) : 1)
NEST(guarded, GUARDED_LOG, GUARDED_LOG)

// It runs as vectors only if the pointer turns out not to be errno's.
// CHECK: vectorized through_pointer
KERNEL through_pointer(long n, int m, const float *x, float *y, long *status, const int *error) {
    for (long i = 0; i < n; i++) {
        float v = x[i];
        for (int k = 0; k < m; k++)
            v = v * 0.5f + x[i];
        y[i] = sqrtf(v);
        status[i] = *error;
    }
}

struct settings {
    int steps;
};

// Neither a field nor an element can be errno.
// CHECK: vectorized other_ints
KERNEL other_ints(long n, const struct settings *restrict s, const float *x, int *y) {
    for (long i = 0; i < n; i++) {
        float v = x[i];
        for (int k = 0; k < s->steps; k++)
            v = v * 0.5f + x[i];
        y[i] = (int)sqrtf(v * v);
    }
}

int main(void) {
    void (*const kernels[])(int, int, const double *, double *) = {two_functions, one_in_a_loop,
                                                                   from_a_library, guarded};
    for (int trial = 0; trial < 600; trial++) {
        double a[N * ROWS], out[N];
        for (int i = 0; i < N * ROWS; i++)
            a[i] = 2;
        for (int faults = 0, near = rand() % (N - 8); faults < 3; faults++)
            a[rand() % ROWS * N + near + rand() % 8] = (double[]){0, -1, 4000}[rand() % 3];
        errno = 0;
        kernels[trial % 4](N, ROWS, a, out);
        int error = errno;
        printf("trial %d: %d\n", trial, error);
    }

    float x[N], y[N];
    long status[N];
    int roots[N];
    for (int i = 0; i < N; i++)
        x[i] = i == 37 ? -1 : (float)i;
    errno = 0;
    through_pointer(N, 3, x, y, status, &errno);
    print_digest("status", status, sizeof status);
    other_ints(N, &(struct settings){3}, x, roots);
    print_digest("roots", roots, sizeof roots);
}
