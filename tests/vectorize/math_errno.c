// Inlined math sets errno as the library does. Lanes that are off never do.
//
// DEFINE: %{simd} = -O2 -fopenmp-simd -Werror=weft-not-vectorized %s -lm -o %t
// RUN: %weftcc -fweft-lanes=8 %{simd} && %t
// RUN: %release_bin/weftcc -fweft-lanes=2 %{simd} && %t
// RUN: %if avx2 %{ %release_bin/weftcc -march=x86-64-v3 %{simd} && %t %}
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 192, ODD_ONE = 77 };
static double inputs[COUNT], results[COUNT];
static int is_on[COUNT], failures;

static void check(const char *formula, void (*volatile loop)(void), double input, int expected) {
    for (int on = 0; on < 2; on++) {
        for (int i = 0; i < COUNT; i++)
            inputs[i] = 0.75, is_on[i] = 1;
        inputs[ODD_ONE] = input, is_on[ODD_ONE] = on;
        errno = 0;
        loop();
        int found = errno;
        if (found != (on ? expected : 0)) {
            printf("%s at %g, in a lane that is %s: errno is %d\n", formula, input,
                   on ? "on" : "off", found);
            failures++;
        }
    }
}

#define JOIN(a, b) a##b
#define LOOP_NAME(number) JOIN(loop_, number)
// The errno that a formula gives when one lane has that input.
#define CASE(type, formula, input, expected)                                                       \
    NAMED_CASE(LOOP_NAME(__COUNTER__), type, formula, input, expected)
#define NAMED_CASE(name, type, formula, input, expected)                                           \
    static void name(void) {                                                                       \
        _Pragma("omp simd") for (int i = 0; i < COUNT; i++) {                                      \
            type x = (type)inputs[i];                                                              \
            if (is_on[i])                                                                          \
                results[i] = formula;                                                              \
        }                                                                                          \
    }                                                                                              \
    __attribute__((constructor)) static void JOIN(name, _test)(void) {                             \
        check(#formula, name, input, expected);                                                    \
    }

CASE(float, expf(x), 88, 0)
CASE(float, expf(x), 89, ERANGE)
CASE(float, expf(x), INFINITY, 0)
CASE(float, expf(x), -100, 0)
CASE(float, expf(x), -104.5, ERANGE)
CASE(float, expf(x), -200, ERANGE)
CASE(float, expf(x), -INFINITY, 0)
CASE(float, exp2f(x), -149, 0)
CASE(float, exp2f(x), -150, ERANGE)
CASE(double, exp(x), -745, 0)
CASE(double, exp(x), -746, ERANGE)
CASE(double, exp2(x), -1e300, ERANGE)
CASE(double, exp(x), 710, ERANGE)
CASE(float, exp2f(x), 128, ERANGE)
CASE(double, cbrt(x), -1, 0)
CASE(float, logf(x), 0, ERANGE)
CASE(float, logf(x), -1, EDOM)
CASE(float, logf(x), 1e-40, 0)
CASE(float, logf(x), NAN, 0)
CASE(double, log2(x), -0.0, ERANGE)
CASE(double, log10(x), -INFINITY, EDOM)
CASE(float, sinf(x), INFINITY, EDOM)
CASE(double, cos(x), -INFINITY, EDOM)
CASE(float, cosf(x), 1e30, 0)
CASE(float, powf(x, 2.2f), -1, EDOM)
CASE(float, powf(x, 2.2f), 0, 0)
CASE(float, powf(x, -2.2f), 0, ERANGE)
CASE(float, powf(x, 9), -1e10, ERANGE)
CASE(float, powf(x, 3), -1e20, ERANGE)
CASE(float, powf(x, 3), 1e-20, ERANGE)
CASE(float, powf(x, 3), 0, 0)
CASE(double, pow(x, 2.5), 1e-200, ERANGE)
CASE(float, powf(x, 2.2f), 1e-30, ERANGE)
CASE(float, powf(x, 9), -1e-10, ERANGE)
CASE(float, powf(0.3f, x), 85, 0)
CASE(float, powf(0.3f, x), 86.5, ERANGE)
CASE(float, powf(0.3f, x), 1e30, ERANGE)
CASE(float, powf(0.3f, x), INFINITY, 0)
CASE(float, atan2f(x, 1e30f), 1e-30, ERANGE)
CASE(float, atan2f(x, 1e30f), 0, 0)
CASE(double, pow(x, 1.5), -1, EDOM)
CASE(double, pow(x, -3), 0, ERANGE)
CASE(float, acosf(x), 1.5, EDOM)
CASE(double, asin(x), -2, EDOM)
CASE(float, hypotf(x, x), 3e38, ERANGE)
CASE(float, fmodf(1, x), 0, EDOM)
CASE(float, ldexpf(x, (int)x), 127, ERANGE)
CASE(float, ldexpf(x, -100), 1e-30, ERANGE)
CASE(float, sqrtf(x), -1, EDOM)

static inline float sine_plus_cosine(float x) {
    float sine, cosine;
    sincosf(x, &sine, &cosine);
    return sine + cosine;
}
CASE(float, sine_plus_cosine(x), -INFINITY, EDOM)
CASE(float, sine_plus_cosine(x), NAN, 0)
CASE(float, sine_plus_cosine(x), 1e30, 0)

// A vector library may leave errno alone, but its idle lanes must not set it either.
CASE(float, atanhf(x), 0.5, 0)
CASE(float, acoshf(x + 1), 0.5, 0)
CASE(double, pow(x, -7.5), 2, 0)

int main(void) {
    return failures > 0;
}
