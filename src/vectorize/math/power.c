/* pow. A small constant exponent takes a few multiplications. For any other,
 * powf(x, y) = exp(y * log |x|).
 *
 * That product can reach 100, and its absolute error becomes the result's relative one, so the
 * logarithm needs some 31 bits. It is kept as a sum of two floats where a fused multiply-add makes
 * that cheap, and as a double elsewhere. Whole powers and square roots that a float may hold are
 * computed apart, so as to be exact. */
#include "vectorize/math/coefficients.h"

#include <math.h>

/* y * log |x| = n * log(2) + r */
typedef struct {
    Rounded n;
    Inst *r;
} Reduced;

typedef struct {
    Inst *high, *low;
} Sum;

/* As in logarithm.c, but keeping what the division and the greatest addition round away. */
static Sum log_as_sum(Expansion *e, Factors x) {
    Inst *one = real(e, 1), *ln2_high = real(e, LN2_FLOAT.items[0]);
    Inst *minus_half = real_mul(e, x.fraction, real(e, -0.5));
    Inst *s = real_div(e, x.fraction, real_sub(e, one, minus_half));
    Inst *remainder = mul_add(e, s, minus_half, real_sub(e, x.fraction, s));

    Inst *high = mul_add(e, x.exponent, ln2_high, s);
    Inst *low = real_add(e, mul_add(e, x.exponent, ln2_high, real_neg(e, high)), s);
    low = mul_add(e, x.exponent, real(e, LN2_FLOAT.items[1]), low);
    /* s is short by remainder * (1 - s / 2), and the series has a slope of 1 + s^2 / 4. */
    Inst *slope = mul_add(e, mul_add(e, s, real(e, 0.25), real(e, -0.5)), s, one);
    low = mul_add(e, remainder, slope, low);
    Inst *square = real_mul(e, s, s);
    Inst *tail = polynomial_at(e, &PRECISE_LOG_FLOAT, square);
    return (Sum){high, mul_add(e, real_mul(e, square, s), tail, low)};
}

static Reduced reduce_with_fma(Expansion *e, Factors x, Inst *y) {
    Sum log = log_as_sum(e, x);
    Rounded n = round_exponent(e, real_add(e, log.high, log.low), real_mul(e, y, real(e, M_LOG2E)));
    Inst *r = mul_add(e, y, log.high, real_mul(e, n.value, real(e, -LN2_FLOAT.items[0])));
    r = mul_add(e, n.value, real(e, -LN2_FLOAT.items[1]), mul_add(e, y, log.low, r));
    return (Reduced){n, r};
}

static Reduced reduce_in_double(Expansion *e, Factors x, Inst *y) {
    Plan *plan = e->b.plan;
    Inst *f = widened(e, x.fraction);
    Inst *one = plan_float(plan, f->type, 1), *ln2 = plan_float(plan, f->type, M_LN2);
    Inst *s = real_div(e, f, mul_add(e, f, plan_float(plan, f->type, 0.5), one));
    Inst *square = real_mul(e, s, s);
    Inst *series = mul_add(e, polynomial_at(e, &PRECISE_LOG_FLOAT, square), square, one);
    Inst *exponent = widened(e, x.exponent);
    Inst *log = mul_add(e, exponent, ln2, real_mul(e, s, series));

    Inst *product = real_mul(e, widened(e, y), log);
    Rounded n = round_exponent(e, narrowed(e, product), real(e, M_LOG2E));
    return (Reduced){n, narrowed(e, real_sub(e, product, real_mul(e, widened(e, n.value), ln2)))};
}

static bool is_real_constant(const Inst *y, double *value) {
    LLVMBool loses_bits;
    if (y->op != OP_INPUT || !LLVMIsAConstantFP(y->origin))
        return false;
    *value = LLVMConstRealGetDouble(y->origin, &loses_bits);
    return true;
}

/* The binary digits of a base whose square, or eighth power, can be a float; and of the greatest
 * exponent, as in 3^15. Powers of two need no care. */
enum { SQUARED_DIGITS = 12, EIGHTH_POWER_DIGITS = 3, EXPONENT_DIGITS = 4 };

/* A quick test that passes every exact case: y is 1/2 or 1, or both numbers are short. It is null
 * if there can be none. */
static Inst *may_be_exact(Expansion *e, Inst *x, Inst *y) {
    Builder *b = &e->b;
    double exponent;
    if (is_real_constant(y, &exponent) &&
        (exponent != floor(exponent) || exponent < 0 || exponent >= 1 << EXPONENT_DIGITS))
        return NULL;
    Inst *raised = build_binary_int(b, OP_OR, bits_of(e, y), INT64_C(1) << e->fraction_bits);
    Inst *takes_any_base =
        build_icmp(b, LLVMIntEQ, raised, plan_int(b->plan, e->bits_type, bits_of_constant(e, 1)));
    /* The bits of x that must be zero depend on y alone, which an inner loop seldom changes. */
    int64_t low_bits = (INT64_C(1) << SQUARED_DIGITS) - 1;
    Inst *zero = plan_int(b->plan, e->bits_type, 0);
    Inst *mask = build_select(b, fits_in_digits(e, y, SQUARED_DIGITS),
                              plan_int(b->plan, e->bits_type, low_bits),
                              plan_int(b->plan, e->bits_type, -1));
    mask = build_select(b, takes_any_base, zero, mask);
    return build_icmp(b, LLVMIntEQ, build_binary(b, OP_AND, bits_of(e, x), mask), zero);
}

/* With so short a base, the products round at most three times. */
static Inst *exact_power_or(Expansion *e, Inst *base, Inst *y, Inst *otherwise) {
    Builder *b = &e->b;
    Rounded whole = round_value(e, y);
    Inst *is_short =
        both(e, fits_in_digits(e, base, SQUARED_DIGITS), compare(e, y, LLVMRealOLT, 8));
    is_short = either(e, is_short, fits_in_digits(e, base, EIGHTH_POWER_DIGITS));
    is_short = either(e, is_short, compare(e, y, LLVMRealOEQ, 1));
    Inst *is_small =
        both(e, compare(e, y, LLVMRealOGT, 0), compare(e, y, LLVMRealOLT, 1 << EXPONENT_DIGITS));
    Inst *suits = both(e, both(e, is_short, is_small), build_fcmp(b, LLVMRealOEQ, whole.value, y));
    Inst *size =
        build_select(b, suits, power_by_squaring(e, base, whole, EXPONENT_DIGITS), otherwise);
    return build_select(b, compare(e, y, LLVMRealOEQ, 0.5), real_sqrt(e, base), size);
}

/* A negative base with a whole exponent only needs its sign; the library does the rest. */
static Inst *unusual_power(Expansion *e, Inst *x, Inst *y, Inst *size, Inst *is_extreme) {
    Builder *b = &e->b;
    Rounded whole = round_value(e, y);
    Inst *has_no_sign = either(e, build_fcmp(b, LLVMRealUNE, whole.value, y),
                               compare(e, real_abs(e, y), LLVMRealOGT, 0x1p21));
    Inst *is_hard = either(e, is_extreme, is_not_positive_normal(e, real_abs(e, x)));
    is_hard = either(e, is_hard, both(e, has_no_sign, has_top_bit(e, bits_of(e, x))));
    Inst *sign =
        build_binary(b, OP_AND, build_binary_int(b, OP_SHL, whole.bits, 31), bits_of(e, x));
    return call_library_if(e, is_hard, flip_bits(e, size, sign));
}

/* Returns whether the library must judge: near the least subnormal number, or for an infinite y. */
static Inst *report_underflow(Expansion *e, Inst *x, Inst *y, Inst *vanishes, Inst *is_zero) {
    Inst *is_sure = both(e, is_zero, compare(e, real_abs(e, y), LLVMRealOLT, INFINITY));
    is_sure = both(e, is_sure, build_not(&e->b, is_not_positive_normal(e, x)));
    set_errno_of_pair_if(e, is_sure, 0.75, 1e4); /* LLVM folds what a double can hold */
    return both(e, vanishes, build_not(&e->b, is_sure));
}

static Inst *general_power(Expansion *e, Inst *x, Inst *y) {
    Builder *b = &e->b;
    Factors factors = factorize(e, real_abs(e, x));
    Reduced reduced = (e->has_fma ? reduce_with_fma : reduce_in_double)(e, factors, y);
    Inst *size = scaled_exp(e, &PRECISE_EXP_FLOAT, reduced.r, reduced.n);

    Inst *is_zero = build_icmp(b, LLVMIntEQ, bits_of(e, x), plan_int(b->plan, e->bits_type, 0));
    Inst *underflows = compare(e, reduced.n.value, LLVMRealOLE, lowest_exponent(e));
    size = build_select(b, either(e, is_zero, underflows), real(e, 0), size);

    Inst *is_plain_zero = both(e, is_zero, compare(e, y, LLVMRealOGT, 0));
    Inst *is_unusual = is_not_positive_normal(e, x), *is_exact = may_be_exact(e, x, y);
    is_unusual = both(e, is_exact ? either(e, is_unusual, is_exact) : is_unusual,
                      build_not(b, is_plain_zero));
    Inst *is_huge = compare(e, reduced.n.value, LLVMRealUGT, highest_exponent(e));
    Inst *vanishes = NULL;
    if (e->sets_errno) {
        vanishes = both(e, compare(e, reduced.n.value, LLVMRealOLE, vanishing_exponent(e)),
                        build_not(b, is_zero));
        is_unusual = either(e, is_unusual, vanishes);
    }
    Builder after = begin_rare(e, either(e, is_huge, is_unusual));
    Inst *is_hard =
        vanishes ? either(e, is_huge, report_underflow(e, x, y, vanishes, underflows)) : is_huge;
    Inst *better = is_exact ? exact_power_or(e, real_abs(e, x), y, size) : size;
    return end_rare(e, after, unusual_power(e, x, y, better, is_hard), size);
}

/* Each rounding adds less than one ulp. Squaring a rounded value counts as two more. */
static bool takes_few_roundings(double exponent) {
    double whole = floor(fabs(exponent)), rest = fabs(exponent) - whole;
    return exponent != 0 && (rest == 0 || rest == 0.5) &&
           whole - 1 + (rest > 0 ? 2 : 0) + (exponent < 0) <= 4;
}

static Inst *whole_power(Expansion *e, Inst *x, unsigned exponent) {
    if (exponent == 1)
        return x;
    Inst *half = whole_power(e, x, exponent / 2), *square = real_mul(e, half, half);
    return exponent % 2 ? real_mul(e, square, x) : square;
}

static Inst *constant_power(Expansion *e, Inst *x, double exponent) {
    unsigned whole = (unsigned)fabs(exponent);
    bool has_root = whole != fabs(exponent);
    Inst *power = whole ? whole_power(e, x, whole) : NULL;
    if (has_root) {
        Inst *root = real_sqrt(e, x);
        power = real_abs(e, power ? real_mul(e, power, root) : root); /* for -0 */
    }
    /* A divisor that has overflowed or underflowed has lost bits that the quotient needs. */
    if (exponent < 0)
        return call_library_if(e, is_not_positive_normal(e, real_abs(e, power)),
                               real_div(e, real(e, 1), power));
    if (!has_root && !e->sets_errno)
        return power;
    Inst *is_extreme = compare(e, real_abs(e, power), LLVMRealUEQ, INFINITY);
    if (e->sets_errno && exponent > 1)
        is_extreme = either(e, is_extreme, may_have_underflowed(e, power, x));
    return call_library_if(e, is_extreme, power);
}

Inst *expand_pow(Expansion *e, Inst *x) {
    Inst *y = operand(e->call, 1);
    double exponent;
    if (is_real_constant(y, &exponent) && takes_few_roundings(exponent))
        return constant_power(e, x, exponent);
    return e->is_double ? NULL : general_power(e, x, y);
}
