/* exp, exp2, exp10 and tanh, from exp(x) = 2^n * exp(r), where n is an integer and |r| <= ln(2)
 * / 2.
 *
 * 2^n is made by shifting n into a number's exponent field, which is too narrow for all n that
 * matter. So n is raised by a fixed amount, and the polynomial's coefficients are lowered to match.
 * Subnormal results and zero, which kernels meet all the time, then cost nothing but errno.
 * The greatest results take a second path. */
#include "vectorize/math/coefficients.h"

#include <math.h>

static int headroom(const Expansion *e) {
    return e->fraction_bits + 2;
}

int lowest_exponent(const Expansion *e) {
    return -e->exponent_bias - headroom(e);
}

int highest_exponent(const Expansion *e) {
    return e->exponent_bias - headroom(e);
}

int vanishing_exponent(const Expansion *e) {
    return 2 - e->exponent_bias - e->fraction_bits;
}

Rounded round_exponent(Expansion *e, Inst *x, Inst *factor) {
    return round_product(e, x, factor, e->exponent_bias + headroom(e));
}

Inst *scaled_exp(Expansion *e, const Terms *tail, Inst *r, Rounded n) {
    double scale = ldexp(1, -headroom(e));
    Terms scaled = {tail->count + 1, {scale}};
    for (unsigned i = 0; i < tail->count; i++)
        scaled.items[i + 1] = tail->items[i] * scale;
    Inst *fraction = polynomial_at(e, &scaled, r);
    return real_mul(e, fraction, with_exponent_field(e, n.bits));
}

/* log(base^x / 2^n) */
static Inst *remaining_exponent(Expansion *e, Inst *x, Inst *n, double log2_base) {
    if (log2_base == 1)
        return real_mul(e, real_sub(e, x, n), real(e, M_LN2));
    if (log2_base == M_LOG2E)
        return subtract_multiple(e, x, n, TERMS(e, LN2));
    return real_mul(e, subtract_multiple(e, x, n, TERMS(e, LOG10_2)), real(e, M_LN10));
}

/* base^x / 2^lowered. The base is 2, e or 10, and is given as its binary logarithm. */
static Inst *exponential_in_range(Expansion *e, Inst *x, double log2_base, int lowered) {
    Rounded n = round_product(e, x, real(e, log2_base), e->exponent_bias + headroom(e) - lowered);
    Inst *r = remaining_exponent(e, x, n.value, log2_base);
    return scaled_exp(e, TERMS(e, EXP), r, n);
}

static Inst *huge_exponential(Expansion *e, Inst *x, double log2_base) {
    int lowered = 2 * headroom(e);
    double overflowing = (e->exponent_bias + 2) / log2_base;
    Inst *part = exponential_in_range(e, at_most(e, x, overflowing), log2_base, lowered);
    Inst *y = real_mul(e, part, real(e, ldexp(1, lowered)));
    Inst *is_finite = compare(e, x, LLVMRealOLT, INFINITY);
    set_errno_if(e, both(e, is_finite, compare(e, y, LLVMRealOEQ, INFINITY)), overflowing);
    return y;
}

/* Near the least subnormal number, only the library knows what it calls an underflow. */
static Inst *report_underflow(Expansion *e, Inst *x, double log2_base, Inst *y) {
    double zero_below = lowest_exponent(e) / log2_base;
    Inst *is_zero = compare(e, x, LLVMRealOLT, zero_below);
    set_errno_if(e, both(e, is_zero, compare(e, x, LLVMRealOGT, -INFINITY)), 2 * zero_below);
    Inst *vanishes = compare(e, x, LLVMRealOLT, vanishing_exponent(e) / log2_base);
    return call_library_if(e, both(e, vanishes, build_not(&e->b, is_zero)), y);
}

static Inst *huge_or(Expansion *e, Inst *is_huge, Inst *x, double log2_base, Inst *usual) {
    Builder after = begin_rare(e, is_huge);
    return end_rare(e, after, huge_exponential(e, x, log2_base), usual);
}

static Inst *exponential(Expansion *e, Inst *x, double log2_base) {
    Inst *y = exponential_in_range(e, at_least(e, x, lowest_exponent(e) / log2_base), log2_base, 0);
    Inst *is_huge = compare(e, x, LLVMRealOGT, highest_exponent(e) / log2_base);
    if (!e->sets_errno)
        return huge_or(e, is_huge, x, log2_base, y);
    Inst *vanishes = compare(e, x, LLVMRealOLT, vanishing_exponent(e) / log2_base);
    Builder after = begin_rare(e, either(e, is_huge, vanishes));
    Inst *extreme = huge_or(e, is_huge, x, log2_base, report_underflow(e, x, log2_base, y));
    return end_rare(e, after, extreme, y);
}

Inst *expand_exp(Expansion *e, Inst *x) {
    return exponential(e, x, M_LOG2E);
}

Inst *expand_exp2(Expansion *e, Inst *x) {
    return exponential(e, x, 1);
}

/* The whole powers of ten that the type holds are multiplied out. Their reciprocals then round as
 * constants such as 0.01 do. */
Inst *expand_exp10(Expansion *e, Inst *x) {
    int greatest = e->is_double ? 22 : 10, digits = e->is_double ? 5 : 4;
    Inst *y = exponential(e, x, M_LN10 / M_LN2);
    Builder after = begin_rare(e, fits_in_digits(e, x, digits));
    Inst *size = real_abs(e, x);
    Rounded n = round_value(e, at_most(e, size, greatest));
    Inst *power = power_by_squaring(e, real(e, 10), n, digits);
    power =
        build_select(&e->b, compare(e, x, LLVMRealOLT, 0), real_div(e, real(e, 1), power), power);
    Inst *is_whole = build_fcmp(&e->b, LLVMRealOEQ, n.value, size);
    return end_rare(e, after, build_select(&e->b, is_whole, power, y), y);
}

/* exp(x) - 1 = 2^n * (exp(r) - 1) + (2^n - 1), which loses nothing near zero. */
static Inst *exp_minus_one(Expansion *e, Inst *x) {
    Rounded n = round_product(e, x, real(e, M_LOG2E), e->exponent_bias);
    Inst *r = subtract_multiple(e, x, n.value, TERMS(e, LN2));
    Inst *tail = polynomial_at(e, TERMS(e, EXPM1), r);
    Inst *small = mul_add(e, real_mul(e, r, r), tail, r);
    Inst *scale = with_exponent_field(e, n.bits);
    return mul_add(e, small, scale, real_sub(e, scale, real(e, 1)));
}

/* tanh |x| = t / (t + 2), where t = exp(2 |x|) - 1. */
Inst *expand_tanh(Expansion *e, Inst *x) {
    double saturated = (e->fraction_bits + 4) * M_LN2;
    Inst *size = real_abs(e, x);
    Inst *t = exp_minus_one(e, at_most(e, real_add(e, size, size), saturated));
    Inst *y = real_div(e, t, real_add(e, t, real(e, 2)));
    return flip_sign(e, y, x);
}
