// RUN: %unit/kernels_test
// Range analysis relies on the error that kernels.h promises for each routine.
#include "precision/runtime/kernels.c" // NOLINT(bugprone-suspicious-include)

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

enum { SAMPLES = 200000 };

static uint64_t random_bits(void) {
    static uint64_t state = 88172645463325252U;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

/* Of any size and sign, and often next to a power of two. */
static int64_t random_number(int is_wide) {
    int shift = (is_wide ? 1 : 33) + (int)(random_bits() % (is_wide ? 63 : 31));
    uint64_t size =
        random_bits() % 4 ? random_bits() >> shift : (~0ULL >> shift) - random_bits() % 2;
    return random_bits() % 2 ? -(int64_t)size : (int64_t)size;
}

static int random_fraction(void) {
    return (int)(random_bits() % 61) - 8;
}

/* `exact` is in units of the last place. */
static void expect_relative(int64_t found, long double exact, int is_wide, double error) {
    long double most = is_wide ? INT64_MAX : INT32_MAX;
    exact = fmaxl(-most, fminl(most, exact));
    assert_true(fabsl(found - exact) <= fabsl(exact) * error + 1);
}

static void expect_absolute(int64_t found, int fraction, long double exact) {
    assert_true(fabsl(ldexpl(found, -fraction) - exact) <= KERNEL_ERROR);
}

static void functions_keep_their_bound(void **state) {
    (void)state;
    for (int i = 0; i < SAMPLES; i++) {
        int in = i & 1, out = i >> 1 & 1, from = random_fraction(), to = random_fraction();
        int64_t a = random_number(in), b = random_number(in) ?: 1, size = a < 0 ? -a : a;
        expect_relative(weft_fixed_divide(a, b, to, in, out), ldexpl((long double)a / b, to), out,
                        ROUNDED_ERROR);
        expect_relative(weft_fixed_sqrt(size, from, in, to, out),
                        ldexpl(sqrtl(ldexpl(size, -from)), to), out, ROUNDED_ERROR);
        int64_t power = random_number(1) % (80LL << 32);
        expect_relative(weft_fixed_exp2(power, to, out), exp2l(ldexpl(power, -32) + to), out,
                        KERNEL_ERROR);
        if (size > 0)
            expect_absolute(weft_fixed_log(size, from, in), 32, logl(ldexpl(size, -from)));
        uint32_t turns = (uint32_t)(i < 64 ? ((uint64_t)i / 8 << 29) + i % 8 - 4 : random_bits());
        expect_absolute(weft_fixed_sin(turns), 30, sinl(ldexpl(turns, -31) * M_PI));
        expect_absolute(weft_fixed_atan2(a, b, in), 29, atan2l(a, b));
        expect_absolute(weft_fixed_atan2(b, a, in), 29, atan2l(b, a));
    }
    assert_int_equal(weft_fixed_atan2(0, 0, 0), 0);
    assert_int_equal(weft_fixed_sqrt(-5, 16, 0, 16, 0), 0);
    assert_int_equal(weft_fixed_divide(-1000, 0, 30, 0, 0), -INT32_MAX);
}

static void exact_results_are_exact(void **state) {
    (void)state;
    for (int i = 0; i < SAMPLES; i++) {
        int64_t result = (int64_t)(random_bits() >> (40 + i % 24));
        int64_t divisor = (int64_t)(random_bits() >> (26 + i % 38)) ?: 1;
        int is_wide = result * divisor > INT32_MAX || divisor > INT32_MAX;
        assert_int_equal(weft_fixed_divide(-result * divisor, divisor, 4, is_wide, 0),
                         -16 * result);
        assert_int_equal(weft_fixed_sqrt(result * result, 0, 1, 4, 0), 16 * result);
    }
}

static void conversions_round_once(void **state) {
    (void)state;
    for (int i = 0; i < SAMPLES; i++) {
        int is_wide = i & 1, fraction = random_fraction();
        int64_t x = random_number(is_wide);
        long double exact = ldexpl(x, -fraction), most = is_wide ? INT64_MAX : INT32_MAX;
        uint32_t float_bits = weft_fixed_to_float(x, fraction, is_wide);
        uint64_t double_bits = weft_fixed_to_double(x, fraction, is_wide);
        float as_float;
        double as_double;
        memcpy(&as_float, &float_bits, sizeof as_float);
        memcpy(&as_double, &double_bits, sizeof as_double);
        assert_true(fabsl(as_float - exact) <= fabsl(exact) * 0x1p-24);
        assert_true(fabsl(as_double - exact) <= fabsl(exact) * 0x1p-53);

        int to = random_fraction();
        assert_true(weft_fixed_from_float(float_bits, to, is_wide) ==
                    fmaxl(-most, fminl(most, truncl(ldexpl(as_float, to)))));
        float limit = ldexpf(1.5F, 29 - to);
        uint32_t limit_bits;
        memcpy(&limit_bits, &limit, sizeof limit);
        assert_true(weft_fixed_from_float_within(float_bits, limit_bits, to) ==
                    truncl(ldexpl(fmaxf(-limit, fminf(limit, as_float)), to)));
        assert_true(weft_fixed_from_double(double_bits, to, is_wide) ==
                    fmaxl(-most, fminl(most, truncl(ldexpl(as_double, to)))));
    }
    assert_int_equal(weft_fixed_from_float(0xff800000U, 0, 0), -INT32_MAX);
    assert_int_equal(weft_fixed_from_float(0, 90, 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(functions_keep_their_bound),
                                       cmocka_unit_test(exact_results_are_exact),
                                       cmocka_unit_test(conversions_round_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
