// Where the true result is a number of the type, vector math gives it. So does log10 of the number
// nearest to a power of ten.
//
// DEFINE: %{simd} = -O2 -fopenmp-simd -Werror=weft-not-vectorized %s -lm -o %t
// RUN: %weftcc -fweft-lanes=4 %{simd} && %t
// RUN: %release_bin/weftcc -fweft-lanes=4 -fno-math-errno %{simd} && %t 100
// RUN: %if avx2 %{ %release_bin/weftcc -march=x86-64-v3 -fno-math-errno %{simd} && %t %}
// RUN: %if aarch64 %{ %release_bin/weftcc --target=aarch64-linux-gnu -fuse-ld=lld -static \
// RUN:   -fweft-lanes=4 %{simd} && qemu-aarch64 %t 200 %}
//
// usage: math_exact [LIMIT]
// LIMIT bounds the roots and the bases that are tried. 4096 covers every significand of a float.
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 1024 };

// Any other exp10 than this builtin, with no errno, stays glibc's, which is not exact.
#ifdef __NO_MATH_ERRNO__
enum { INLINES_EXP10 = 1 };
#else
enum { INLINES_EXP10 = 0 };
#endif

typedef struct {
    const char *name;
    void (*loop)(const double *xs, const double *ys, double *out);
    double xs[BATCH], ys[BATCH], expected[BATCH];
    long count, wrong;
} Check;

#define M(name) _Generic(x, float: name##f, double: name)
#define LOOP(name, type, formula)                                                                  \
    static void name##_##type(const double *xs, const double *ys, double *out) {                   \
        _Pragma("omp simd") for (int i = 0; i < BATCH; i++) {                                      \
            type x = (type)xs[i], y = (type)ys[i];                                                 \
            out[i] = formula;                                                                      \
        }                                                                                          \
    }
#define FUNCTIONS(F)                                                                               \
    F(LOG2, M(log2)(x))                                                                            \
    F(LOG10, M(log10)(x))                                                                          \
    F(EXP2, M(exp2)(x))                                                                            \
    F(EXP10, INLINES_EXP10 ? M(__builtin_exp10)(x) : M(pow)(10, x))                                \
    F(POW, M(pow)(x, y))                                                                           \
    F(POW_3, M(pow)(x, 3))                                                                         \
    F(POW_7, M(pow)(x, 7))                                                                         \
    F(POW_OF_3, M(pow)(3, x))                                                                      \
    F(POW_HALF, M(pow)(x, 0.5f))                                                                   \
    F(SQRT, M(sqrt)(x))                                                                            \
    F(CBRT, M(cbrt)(x))                                                                            \
    F(HYPOT, M(hypot)(x, y))
#define LOOPS(name, formula) LOOP(name, float, formula) LOOP(name, double, formula)
#define NAME(name, formula) name,
#define ROW(name, formula) {{#formula " in float", name##_float}, {#formula, name##_double}},
FUNCTIONS(LOOPS)
typedef enum { FUNCTIONS(NAME) FUNCTION_COUNT } Function;
static Check checks[FUNCTION_COUNT][2] = {FUNCTIONS(ROW)};

static bool is_double;
static int digits, least_exponent, greatest_exponent;

static void run_batch(Check *check, long count) {
    double results[BATCH];
    check->loop(check->xs, check->ys, results);
    for (long i = 0; i < count; i++)
        if (results[i] != check->expected[i] && check->wrong++ < 3)
            printf("%s at (%a, %a) is %a, not %a\n", check->name, check->xs[i], check->ys[i],
                   results[i], check->expected[i]);
}

static bool fits(long double value) {
    return isfinite(value) && value == (is_double ? (double)value : (float)value);
}

// Passes over a case that the type cannot hold.
static void expect(Function function, long double x, long double y, long double result) {
    if (!fits(x) || !fits(y) || !fits(result))
        return;
    Check *check = &checks[function][is_double];
    long at = check->count++ % BATCH;
    check->xs[at] = (double)x, check->ys[at] = (double)y, check->expected[at] = (double)result;
    if (at == BATCH - 1)
        run_batch(check, BATCH);
}

static void try_powers_of_bases(void) {
    for (int n = least_exponent; n <= greatest_exponent; n++) {
        expect(LOG2, ldexpl(1, n), 0, n);
        expect(EXP2, n, 0, ldexpl(1, n));
        for (int y = least_exponent; n != 0 && y <= -least_exponent; y++)
            if (abs(n * y) <= -least_exponent)
                expect(POW, -ldexpl(1, n), y, ldexpl(y % 2 ? -1 : 1, n * y));
    }
    for (int n = -330; n <= 308; n++) {
        char text[16];
        snprintf(text, sizeof text, "1e%d", n);
        double power = is_double ? strtod(text, NULL) : strtof(text, NULL);
        bool is_normal = power >= (is_double ? DBL_MIN : FLT_MIN);
        if (is_normal)
            expect(LOG10, power, 0, n);
        if (abs(n) <= (is_double ? 22 : 10) && (n >= 0 || INLINES_EXP10))
            expect(EXP10, n, 0, power);
    }
}

// A few exponents that keep a value's nth power in range, and those at both ends.
static int next_scale(int scale, int n) {
    bool is_at_end = scale * n < least_exponent + 8 || scale * n > greatest_exponent - digits - 8;
    return scale + (is_at_end || abs(scale) < 3 || n > 3 ? 1 : is_double ? 61 : 3);
}

static void try_powers_of(uint64_t odd) {
    long double power = odd;
    for (int n = 1; n < 64 && power < ldexpl(1, digits); n++, power *= odd) {
        if (odd == 3)
            expect(POW_OF_3, n, 0, power);
        expect(POW, odd, n, power);
        for (int scale = least_exponent / n; scale <= greatest_exponent / n;
             scale = next_scale(scale, n)) {
            long double x = ldexpl(odd, scale), y = ldexpl(power, scale * n);
            expect(POW, x, n, y);
            expect(POW, -x, n, n % 2 ? -y : y);
            if (n == 2) {
                expect(SQRT, y, 0, x);
                expect(POW_HALF, y, 0, x);
                expect(POW, y, 0.5, x);
            } else if (n == 3) {
                expect(POW_3, x, 0, y);
                expect(CBRT, y, 0, x);
                expect(CBRT, -y, 0, -x);
            } else if (n == 7) {
                expect(POW_7, x, 0, y);
            }
        }
    }
}

static uint64_t random_below(uint64_t limit) {
    static uint64_t state = 88172645463325252;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state % limit;
}

// Euclid's formula gives every right triangle with whole sides, but for multiples.
static void try_triangles(uint64_t m, uint64_t n) {
    long double a = m * m - n * n, b = 2 * m * n, c = m * m + n * n;
    for (int k = 1; k * c < 0x1p24 || k == 1; k += 2) {
        long double scale = ldexpl(k, (int)random_below(60) - 40);
        expect(HYPOT, a * scale, -b * scale, c * scale);
        expect(HYPOT, b * scale, a * scale, c * scale);
        if (k > m / 16)
            break;
    }
}

int main(int argc, char **argv) {
    uint64_t limit = argc > 1 ? strtoul(argv[1], NULL, 10) : 600;
    bool failed = false;
    for (int type = 0; type < 2; type++) {
        is_double = type;
        digits = is_double ? DBL_MANT_DIG : FLT_MANT_DIG;
        least_exponent = (is_double ? DBL_MIN_EXP : FLT_MIN_EXP) - digits;
        greatest_exponent = (is_double ? DBL_MAX_EXP : FLT_MAX_EXP) - 1;
        try_powers_of_bases();
        for (uint64_t m = 1; m < limit; m++) {
            try_powers_of(2 * m - 1);
            try_powers_of(random_below(UINT64_C(1) << (digits / (m % 4 + 1) + 1)) | 1);
            uint64_t large = 2 + random_below(UINT64_C(1) << digits / 2);
            for (uint64_t n = 1; n < m && m < 4096; n++) {
                try_triangles(m, n);
                try_triangles(large, 1 + random_below(large - 1));
            }
        }
        for (Function function = 0; function < FUNCTION_COUNT; function++) {
            Check *check = &checks[function][is_double];
            run_batch(check, check->count % BATCH);
            printf("%-28s %ld of %ld wrong\n", check->name, check->wrong, check->count);
            failed |= check->wrong > 0 || check->count == 0;
        }
    }
    return failed;
}
