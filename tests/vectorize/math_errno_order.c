// errno ends as the later iteration's error, even for functions that have no vector form, or that
// LLVM does not know.
//
// DEFINE: %{simd} = -O2 -fopenmp-simd -w %s -lm -o %t
// RUN: %weftcc -fweft-lanes=8 %{simd} && %t
// RUN: %release_bin/weftcc -fweft-lanes=8 -fno-builtin -DHIDDEN %{simd} && %t
// RUN: %if avx2 %{ %release_bin/weftcc -march=x86-64-v3 %{simd} && %t %}
#define _GNU_SOURCE
#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 192, EARLIER = 73, LATER = 74 };
static float xs[COUNT], ys[COUNT], results[COUNT];
static int failures;

static void check(const char *formula, void (*volatile loop)(void), float x, int error, float y) {
    for (int x_is_later = 0; x_is_later < 2; x_is_later++) {
        for (int i = 0; i < COUNT; i++)
            xs[i] = ys[i] = 0.75f;
        xs[x_is_later ? LATER : EARLIER] = x;
        ys[x_is_later ? EARLIER : LATER] = y;
        errno = 0;
        loop();
        int found = errno;
        if (found != (x_is_later ? error : EDOM + ERANGE - error)) {
            printf("%s, failing %s: errno is %d\n", formula, x_is_later ? "last" : "first", found);
            failures++;
        }
    }
}

// The formula fails with `error` at `input`. Beside it is a call that fails in the other way.
#define CASE(name, formula, input, error)                                                          \
    static void name(void) {                                                                       \
        _Pragma("omp simd") for (int i = 0; i < COUNT; i++) {                                      \
            float x = xs[i], own = formula;                                                        \
            results[i] = own + (error == EDOM ? expf(ys[i]) : sqrtf(ys[i]));                       \
        }                                                                                          \
    }                                                                                              \
    __attribute__((constructor)) static void name##_test(void) {                                   \
        check(#formula, name, input, error, error == EDOM ? 1000 : -1);                            \
    }

static inline float sine_plus_cosine(float x) {
    float sine, cosine;
    sincosf(x, &sine, &cosine);
    return sine + cosine;
}

#pragma omp declare simd
__attribute__((noinline)) float own_root(float x) {
    return __builtin_sqrtf(x) + 1;
}

CASE(both_halves, sine_plus_cosine(x), INFINITY, EDOM)
CASE(whole_result, ilogbf(x), 0, EDOM)
CASE(extended, expl(x), 1e5f, ERANGE)
CASE(of_complex, cabsf(__builtin_complex(x, x)), 3e38f, ERANGE)
CASE(power_of_ten, exp10f(x), 100, ERANGE)
CASE(log_of_gamma, lgammaf(x), 0, ERANGE)
CASE(bessel, y0f(x), -1, EDOM)
#ifndef HIDDEN // Else own_root calls a function that might do anything.
CASE(wrapped, own_root(x), -1, EDOM)
#endif
CASE(hidden, sinf(x), INFINITY, EDOM)

int main(void) {
    return failures > 0;
}
