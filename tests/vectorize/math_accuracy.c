// Math functions in simd loops are within 4 ulp of a wider type's, and agree on special values.
//
// DEFINE: %{simd} = -O2 -fopenmp-simd -Werror=weft-not-vectorized %s -lm -o %t
// RUN: %weftcc -fweft-lanes=4 %{simd} && %t
// RUN: %if avx2 %{ %release_bin/weftcc -march=x86-64-v3 -fno-math-errno -ffp-contract=fast \
// RUN:   %{simd} && %t %}
// RUN: %if aarch64 %{ %release_bin/weftcc --target=aarch64-linux-gnu -fuse-ld=lld -static \
// RUN:   -fweft-lanes=4 %{simd} && qemu-aarch64 %t 1 %}
//
// usage: math_accuracy [BATCHES [FUNCTION...]]
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 4096, TOLERANCE = 4 };

// A name, a formula in which M(f) is the function f for each type, and the usual range of x.
#define FUNCTIONS(F)                                                                               \
    F(exp, M(exp)(x), -110, 95)                                                                    \
    F(exp2, M(exp2)(x), -155, 135)                                                                 \
    F(exp10, M(__builtin_exp10)(x), -47, 41)                                                       \
    F(cbrt, M(cbrt)(x), -10, 10)                                                                   \
    F(log, M(log)(x), 0, 3)                                                                        \
    F(log2, M(log2)(x), 0, 3)                                                                      \
    F(log10, M(log10)(x), 0, 3)                                                                    \
    F(sin, M(sin)(x), -10, 10)                                                                     \
    F(cos, M(cos)(x), -10, 10)                                                                     \
    F(asin, M(asin)(x), -1, 1)                                                                     \
    F(acos, M(acos)(x), -1, 1)                                                                     \
    F(atan, M(atan)(x), -3, 3)                                                                     \
    F(atan2, M(atan2)(x, y), -3, 3)                                                                \
    F(hypot, M(hypot)(x, y), -3, 3)                                                                \
    F(fmod, M(fmod)(x, y), -100, 100)                                                              \
    F(ldexp, M(ldexp)(x, y > -3000 && y < 3000 ? (int)y : 0), -3, 3)                               \
    F(sincos, ({                                                                                   \
          typeof(x) s, c;                                                                          \
          M(sincos)(x, &s, &c);                                                                    \
          y > 0 ? s : c;                                                                           \
      }),                                                                                          \
      -10, 10)                                                                                     \
    F(tanh, M(tanh)(x), -3, 3)                                                                     \
    F(pow, M(pow)(x, y), 0, 3)                                                                     \
    F(pow_short,                                                                                   \
      M(pow)(x > 0 && x < 3 ? (int)(x * 1024) / 1024.f : 1, (int)(y > 0 && y < 16 ? y : 7)), 0, 3) \
    F(pow_3, M(pow)(x, 3), -3, 3)                                                                  \
    F(pow_5, M(pow)(x, 5), -3, 3)                                                                  \
    F(pow_7, M(pow)(x, 7), -3, 3)                                                                  \
    F(pow_minus_4, M(pow)(x, -4), -3, 3)                                                           \
    F(pow_7_halves, M(pow)(x, 3.5f), 0, 3)                                                         \
    F(pow_5_halves, M(pow)(x, 2.5f), 0, 3)                                                         \
    F(pow_minus_half, M(pow)(x, -0.5f), 0, 3)                                                      \
    F(pow_minus_5_halves, M(pow)(x, -2.5f), 0, 3)

#define M(name) _Generic(x, float: name##f, double: name, long double: name##l)
#define LOOP(name, type, formula)                                                                  \
    static void name##_loop(const double *xs, const double *ys, double *out) {                     \
        _Pragma("omp simd") for (int i = 0; i < BATCH; i++) {                                      \
            type x = (type)xs[i], y = (type)ys[i];                                                 \
            out[i] = formula;                                                                      \
        }                                                                                          \
    }
#define DEFINE(name, formula, ...)                                                                 \
    LOOP(name##f, float, formula)                                                                  \
    LOOP(name, double, formula)                                                                    \
    static long double name##f_wide(double x, double y) {                                          \
        return formula;                                                                            \
    }                                                                                              \
    static long double name##_wide(double narrow_x, double y) {                                    \
        long double x = narrow_x;                                                                  \
        return formula;                                                                            \
    }
FUNCTIONS(DEFINE)

typedef struct {
    const char *name, *formula;
    bool is_float;
    void (*loop)(const double *xs, const double *ys, double *out);
    long double (*wide)(double x, double y);
    double low, high;
} Function;

#define ROWS(name, formula, low, high)                                                             \
    {#name "f", #formula, true, name##f_loop, name##f_wide, low, high},                            \
        {#name, #formula, false, name##_loop, name##_wide, 8 * low, 8 * high},
static const Function functions[] = {FUNCTIONS(ROWS)};

static double xs[BATCH], ys[BATCH], results[BATCH];
static struct {
    double error, x, y, result;
} worst;

static double narrowed(const Function *f, long double value) {
    return f->is_float ? (float)value : (double)value;
}

static double error_in_ulp(const Function *f, double result, long double exact) {
    double rounded = narrowed(f, exact);
    if (isnan(rounded) || isnan(result))
        return isnan(rounded) && isnan(result) ? 0 : INFINITY;
    if (!signbit(rounded) != !signbit(result))
        return INFINITY;
    if (isinf(rounded) || exact == 0)
        return result == rounded ? 0 : INFINITY;
    int exponent = ilogb(fmax(fabs(rounded), f->is_float ? FLT_MIN : DBL_MIN));
    double ulp = ldexp(f->is_float ? FLT_EPSILON : DBL_EPSILON, exponent);
    return (double)(fabsl(result - exact) / ulp);
}

static void check_batch(const Function *f) {
    for (int i = 0; i < BATCH; i++)
        xs[i] = narrowed(f, xs[i]), ys[i] = narrowed(f, ys[i]);
    f->loop(xs, ys, results);
    for (int i = 0; i < BATCH; i++) {
        double error = error_in_ulp(f, results[i], f->wide(xs[i], ys[i]));
        if (error > worst.error)
            worst = (typeof(worst)){error, xs[i], ys[i], results[i]};
    }
}

static uint64_t random_bits(void) {
    static uint64_t state = 88172645463325252;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

static double between(double low, double high) {
    return low + (high - low) * ldexp((double)(random_bits() >> 11), -53);
}

static double from_bits(const Function *f, uint64_t bits) {
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } value = {bits};
    return f->is_float ? value.narrow : value.wide;
}

static double random_argument(const Function *f) {
    switch (random_bits() % 8) {
    case 0:
        return from_bits(f, random_bits());
    case 1:
        return ldexp(between(-1, 1), (int)between(-30, 24));
    case 2: // where log's series is at its worst
        return between(0.97, 1.03) * (random_bits() % 2 ? M_SQRT2 : M_SQRT1_2);
    case 3: // where log cancels
        return 1 + ldexp(between(-1, 1), (int)between(-24, 0));
    default:
        return between(f->low, f->high);
    }
}

// Half of these spread pow's results over the whole range, where its errors are greatest.
static double random_exponent(const Function *f, double x) {
    double y = random_bits() % 2 ? between(-160, 135) / log2(fabs(x)) : random_argument(f);
    return random_bits() % 4 ? y : round(y);
}

static void check_random(const Function *f, long batches) {
    for (long batch = 0; batch < batches; batch++) {
        for (int i = 0; i < BATCH; i++) {
            xs[i] = random_argument(f);
            ys[i] = strchr(f->formula, 'y') ? random_exponent(f, xs[i]) : 0;
        }
        check_batch(f);
    }
}

// Every pair of these, with either sign.
static void check_special(const Function *f) {
    static const double special[] = {
        0,          DBL_TRUE_MIN, 1e-310, DBL_MIN, FLT_TRUE_MIN, 1e-40,
        FLT_MIN,    0.5,          1,      2,       2.5,          3,
        70.5,       88.72,        88.73,  103.9,   105.2,        128,
        149,        709.78,       709.79, 745,     1024,         0x1p22 + 1,
        0x1p23 + 1, 0x1p24,       1e18,   FLT_MAX, 1e300,        DBL_MAX,
        INFINITY,   NAN,
    };
    _Static_assert(sizeof special / sizeof *special == 32 && BATCH == 64 * 64, "one batch");
    for (int i = 0; i < BATCH; i++) {
        xs[i] = copysign(special[i % 32], i & 32 ? -1 : 1);
        ys[i] = copysign(special[i / 64 % 32], i / 64 & 32 ? -1 : 1);
    }
    check_batch(f);
}

// The numbers nearest to multiples of pi / 2, where reducing an angle cancels the most bits.
static void check_right_angles(const Function *f, long batches) {
    for (long batch = 0; batch < batches && batch * BATCH < 1 << 20; batch++) {
        for (int i = 0; i < BATCH; i++)
            xs[i] = (double)((batch * BATCH + i) * M_PI_2l);
        check_batch(f);
    }
}

static bool is_listed(const Function *f, int count, char **names) {
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], f->name) == 0)
            return true;
    return count <= 0;
}

int main(int argc, char **argv) {
    long batches = argc > 1 ? atol(argv[1]) : 8;
    bool failed = false;
    for (const Function *f = functions; f < *(&functions + 1); f++) {
        if (!is_listed(f, argc - 2, argv + 2))
            continue;
        worst = (typeof(worst)){0};
        check_special(f);
        check_random(f, batches);
        if (strstr(f->formula, "(sin") || strstr(f->formula, "(cos"))
            check_right_angles(f, batches);
        printf("%-20s %5.2f ulp at (%a, %a), giving %a\n", f->name, worst.error, worst.x, worst.y,
               worst.result);
        failed |= worst.error > TOLERANCE;
    }
    return failed;
}
