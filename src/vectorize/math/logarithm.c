/* log, log2 and log10, from log(2^n * (1 + f)) = n * log(2) + log(1 + f).
 *
 * With s = f / (1 + f / 2), log(1 + f) is an odd series in s that needs few terms. Its first term
 * is taken as f - s * f / 2, so that the division's rounding reaches only a correction. */
#include "vectorize/math/coefficients.h"

#include <math.h>

static double least_normal(const Expansion *e) {
    return ldexp(1, 1 - e->exponent_bias);
}

/* Adding one to the exponent field sends infinities and NaNs out of the positive integers. */
Inst *is_not_positive_normal(Expansion *e, Inst *x) {
    int64_t unit = bits_of_constant(e, least_normal(e));
    Inst *raised = build_binary_int(&e->b, OP_ADD, bits_of(e, x), unit);
    return build_icmp(&e->b, LLVMIntSLT, raised, plan_int(e->b.plan, e->bits_type, 2 * unit));
}

/* Few targets convert vectors of 64-bit integers, so the bits are put below those of 2^52. */
static Inst *small_integer_as_real(Expansion *e, Inst *integer, int offset) {
    double shift = ldexp(1, e->fraction_bits);
    Inst *sum = from_bits(e, build_binary_int(&e->b, OP_OR, integer, bits_of_constant(e, shift)));
    return real_sub(e, sum, real(e, shift - offset));
}

static Inst *exponent_of(Expansion *e, Inst *unbiased) {
    Builder *b = &e->b;
    if (!e->is_double)
        return build_cast(b, OP_SITOFP, build_binary_int(b, OP_ASHR, unbiased, e->fraction_bits),
                          e->type);
    Inst *biased = build_binary_int(b, OP_ADD, unbiased, bits_of_constant(e, 1));
    return small_integer_as_real(e, build_binary_int(b, OP_LSHR, biased, e->fraction_bits),
                                 -e->exponent_bias);
}

Factors factorize(Expansion *e, Inst *x) {
    Builder *b = &e->b;
    int64_t start = bits_of_constant(e, M_SQRT1_2);
    Inst *distance = build_binary_int(b, OP_SUB, bits_of(e, x), start);
    Inst *within = build_binary_int(b, OP_AND, distance, (INT64_C(1) << e->fraction_bits) - 1);
    Inst *near_one = from_bits(e, build_binary_int(b, OP_ADD, within, start));
    Inst *fraction = real_sub(e, near_one, real(e, 1));
    return (Factors){exponent_of(e, distance), fraction};
}

typedef enum { BASE_E, BASE_2, BASE_10 } Base;

/* A power of ten gives a whole number only if no error of n * log10(2) nears half an ulp. The
 * double that is nearest to log10(2) happens to be near enough, if the product is not rounded. */
static Inst *decimal_logarithm(Expansion *e, Inst *n, Inst *natural) {
    const double *of_two = TERMS(e, LOG10_2)->items;
    if (e->is_double && e->has_fma)
        return mul_add(e, n, real(e, of_two[0] + of_two[1]),
                       real_mul(e, natural, real(e, M_LOG10E)));
    Inst *rest = mul_add(e, natural, real(e, M_LOG10E), real_mul(e, n, real(e, of_two[1])));
    return mul_add(e, n, real(e, of_two[0]), rest);
}

static Inst *log_of_factors(Expansion *e, Factors x, Base base) {
    Inst *minus_half = real_mul(e, x.fraction, real(e, -0.5));
    Inst *s = real_div(e, x.fraction, real_sub(e, real(e, 1), minus_half));
    Inst *square = real_mul(e, s, s);
    Inst *correction = mul_add(e, polynomial_at(e, TERMS(e, LOG), square), square, minus_half);
    Inst *natural = mul_add(e, s, correction, x.fraction);
    if (base == BASE_E)
        return mul_add(e, x.exponent, real(e, M_LN2), natural);
    if (base == BASE_2)
        return mul_add(e, natural, real(e, M_LOG2E), x.exponent);
    return decimal_logarithm(e, x.exponent, natural);
}

static Inst *unusual_logarithm(Expansion *e, Inst *x, Base base) {
    Builder *b = &e->b;
    /* A subnormal number is its bits, as an integer, times the least of them. */
    Factors factors = factorize(e, small_integer_as_real(e, bits_of(e, x), 0));
    factors.exponent =
        real_add(e, factors.exponent, real(e, 1 - e->exponent_bias - e->fraction_bits));
    Inst *y = log_of_factors(e, factors, base);

    Inst *is_zero = compare(e, x, LLVMRealOEQ, 0);
    Inst *is_negative = compare(e, x, LLVMRealOLT, 0);
    y = build_select(b, compare(e, x, LLVMRealOLT, 1), y, x);
    y = build_select(b, is_zero, real(e, -INFINITY), y);
    y = build_select(b, is_negative, real(e, NAN), y);
    set_errno_if(e, is_zero, 0);
    set_errno_if(e, is_negative, -1);
    return y;
}

static Inst *logarithm(Expansion *e, Inst *x, Base base) {
    Inst *y = log_of_factors(e, factorize(e, x), base);
    Builder after = begin_rare(e, is_not_positive_normal(e, x));
    return end_rare(e, after, unusual_logarithm(e, x, base), y);
}

Inst *expand_log(Expansion *e, Inst *x) {
    return logarithm(e, x, BASE_E);
}

Inst *expand_log2(Expansion *e, Inst *x) {
    return logarithm(e, x, BASE_2);
}

Inst *expand_log10(Expansion *e, Inst *x) {
    return logarithm(e, x, BASE_10);
}
