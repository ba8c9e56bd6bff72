// With traps on, vector code causes none that the source does not. Integer code raises no flag but
// inexact, and in a strict function not even that.
// RUN: %compare -fno-math-errno | FileCheck %s --implicit-check-not='vectorized strict_sines'
// RUN: %compare -fno-math-errno -fopenmp-simd -Wno-weft-not-vectorized > /dev/null
#define _GNU_SOURCE
#include "../vectorize/Inputs/fenced.h"

#include <fenv.h>
#include <limits.h>
#include <math.h>

enum { N = 100, ROWS = 8, TRAPS = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW };

#define COLUMNS(name, Type, test, term)                                                            \
    KERNEL name(int n, int m, const Type *restrict x, const Type *restrict y,                      \
                Type *restrict out) {                                                              \
        _Pragma("omp simd") for (int i = 0; i < n; i++) {                                          \
            Type sum = 0;                                                                          \
            for (int k = 0; k < m; k++) {                                                          \
                Type b = y[k * n + i];                                                             \
                if (test) {                                                                        \
                    Type a = x[k * n + i];                                                         \
                    sum += term;                                                                   \
                }                                                                                  \
            }                                                                                      \
            out[i] = sum;                                                                          \
        }                                                                                          \
    }
// CHECK-DAG: vectorized quotients
COLUMNS(quotients, double, b != 0, a / b)
// CHECK-DAG: vectorized roots
COLUMNS(roots, double, b >= 0, sqrt(b + a * a) + (int)(a / (b + 1)))
// CHECK-DAG: vectorized signed_quotients
COLUMNS(signed_quotients, unsigned, (int)b > 0, (int)a / (int)b)
// CHECK-DAG: vectorized unsigned_quotients
COLUMNS(unsigned_quotients, unsigned, b != 0, a / b + a % b)
// CHECK-DAG: vectorized shifts
COLUMNS(shifts, unsigned, b < 32, (a << b) + (unsigned short)(a << b / 2))
// CHECK-DAG: vectorized rotations
COLUMNS(rotations, unsigned, b, __builtin_rotateleft32(a, b) - __builtin_rotateright32(b, a))

// The loop around the nest turns traps on.
// CHECK-DAG: vectorized in_turns
KERNEL in_turns(int n, int m, const double *restrict x, const double *restrict y,
                double *restrict out) {
    for (int turn = 0; turn < m; turn++) {
        if (turn == 2)
            feenableexcept(TRAPS);
        for (int i = 0; i < n; i++)
            for (int k = 0; k < m; k++)
                if (y[k * n + i] != 0)
                    out[i] += x[k * n + i] / y[k * n + i];
    }
}

// What follows the match is no number.
// CHECK-DAG: vectorized first_above
__attribute__((noinline)) int first_above(int n, const float *a, float limit) {
    for (int i = 0; i < n; i++)
        if (a[i] * 2 > limit)
            return i;
    return -1;
}

#pragma STDC FENV_ACCESS ON
// CHECK-DAG: vectorized strict_integers
COLUMNS(strict_integers, unsigned, b != 0, a / b + __builtin_clz(a | 1))
COLUMNS(strict_sines, double, b != 0, sin(a))

typedef void Integers(int, int, const unsigned *, const unsigned *, unsigned *);

static void try_integers(Integers *kernel, int flags) {
    unsigned x[N * ROWS], y[N * ROWS], out[N];
    for (int i = 0; i < N * ROWS; i++) {
        x[i] = (unsigned[]){INT_MIN, UINT_MAX, (unsigned)rand()}[i % 3];
        y[i] = (unsigned[]){0, 1, UINT_MAX, 31, 7, (unsigned)rand(), 2}[i % 7];
    }
    feclearexcept(FE_ALL_EXCEPT);
    kernel(N, ROWS, x, y, out);
    printf("flags %x\n", fetestexcept(flags));
    print_digest("integers", out, sizeof out);
}

int main(void) {
    Integers *const kernels[] = {signed_quotients, unsigned_quotients, shifts, rotations};
    for (unsigned i = 0; i < sizeof kernels / sizeof *kernels; i++)
        try_integers(kernels[i], TRAPS);
    try_integers(strict_integers, FE_ALL_EXCEPT);

    double x[N * ROWS], y[N * ROWS], out[N];
    float values[N];
    for (int i = 0; i < N * ROWS; i++) {
        x[i] = i, y[i] = i % 4 - 2;
        values[i % N] = i % N < 70 ? 0 : i % N == 70 ? 9 : i % 2 ? NAN : 3e38f;
    }
    fesetround(FE_UPWARD);
    strict_sines(N, ROWS, x, y, out);
    fesetround(FE_TONEAREST);
    print_digest("strict_sines", out, sizeof out);
    in_turns(N, ROWS, x, y, out);
    print_digest("in_turns", out, sizeof out);
    quotients(N, ROWS, x, y, out);
    print_digest("quotients", out, sizeof out);
    roots(N, ROWS, x, y, out);
    print_digest("roots", out, sizeof out);
    printf("%d\n", first_above(N, values, 1));
    feenableexcept(FE_INEXACT);
    try_integers(unsigned_quotients, TRAPS);
}
