/* powf(x, y) = exp(y * log |x|).
 *
 * The product can reach 100, and its absolute error becomes the result's relative one, so the
 * logarithm needs some 31 bits. It is kept as a sum of two floats where a fused multiply-add makes
 * that cheap, and as a double elsewhere. */
#include "vectorize/math/coefficients.h"

#include <math.h>

/* y * log |x| = n * log(2) + r */
typedef struct {
    Inst *rough_log; /* log |x| as one float */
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
    Inst *inverse = real_div(e, one, real_sub(e, one, minus_half));
    Inst *s = real_mul(e, x.fraction, inverse);
    Inst *remainder = mul_add(e, s, minus_half, real_sub(e, x.fraction, s));

    Inst *high = mul_add(e, x.exponent, ln2_high, s);
    Inst *low = real_add(e, mul_add(e, x.exponent, ln2_high, real_neg(e, high)), s);
    low = mul_add(e, x.exponent, real(e, LN2_FLOAT.items[1]), low);
    /* The error in s is remainder * inverse, and the series has a slope of 1 + s^2 / 4. */
    Inst *square = real_mul(e, s, s);
    Inst *slope = mul_add(e, real_mul(e, square, real(e, 0.25)), inverse, inverse);
    low = mul_add(e, remainder, slope, low);
    Inst *tail = polynomial_at(e, &PRECISE_LOG_FLOAT, square);
    return (Sum){high, mul_add(e, real_mul(e, square, s), tail, low)};
}

static Reduced reduce_with_fma(Expansion *e, Factors x, Inst *y) {
    Sum log = log_as_sum(e, x);
    Inst *rough_log = real_add(e, log.high, log.low);
    Rounded n = round_exponent(e, real_mul(e, y, rough_log), M_LOG2E);
    Inst *r = mul_add(e, y, log.high, real_mul(e, n.value, real(e, -LN2_FLOAT.items[0])));
    r = mul_add(e, n.value, real(e, -LN2_FLOAT.items[1]), mul_add(e, y, log.low, r));
    return (Reduced){rough_log, n, r};
}

static Reduced reduce_in_double(Expansion *e, Factors x, Inst *y) {
    Builder *b = &e->b;
    LLVMTypeRef wide = LLVMDoubleTypeInContext(b->plan->context);
    Inst *one = plan_float(b->plan, wide, 1), *ln2 = plan_float(b->plan, wide, M_LN2);
    Inst *f = build_cast(b, OP_FPEXT, x.fraction, wide);
    Inst *s = real_div(e, f, mul_add(e, f, plan_float(b->plan, wide, 0.5), one));
    Inst *square = real_mul(e, s, s);
    Inst *log =
        real_mul(e, s, mul_add(e, polynomial_at(e, &PRECISE_LOG_FLOAT, square), square, one));
    log = mul_add(e, build_cast(b, OP_FPEXT, x.exponent, wide), ln2, log);

    Inst *rough_log = build_cast(b, OP_FPTRUNC, log, e->type);
    Rounded n = round_exponent(e, real_mul(e, y, rough_log), M_LOG2E);
    Inst *product = real_mul(e, build_cast(b, OP_FPEXT, y, wide), log);
    Inst *r = real_sub(e, product, real_mul(e, build_cast(b, OP_FPEXT, n.value, wide), ln2));
    return (Reduced){rough_log, n, build_cast(b, OP_FPTRUNC, r, e->type)};
}

/* One term more than expf has, to leave room for the logarithm's error. */
static Terms precise_exp_tail(void) {
    Terms tail = {EXPM1_FLOAT.count + 1, {1}};
    for (unsigned i = 0; i < EXPM1_FLOAT.count; i++)
        tail.items[i + 1] = EXPM1_FLOAT.items[i];
    return tail;
}

static Inst *either(Expansion *e, Inst *a, Inst *b) {
    return build_binary(&e->b, OP_OR, a, b);
}

static Inst *is_unusual_base(Expansion *e, Inst *x) {
    Inst *is_nonzero = build_icmp(&e->b, LLVMIntNE, bits_of(e, x), bits_of(e, real(e, 0)));
    return build_binary(&e->b, OP_AND, is_not_positive_normal(e, x), is_nonzero);
}

/* A negative base with a whole exponent only needs its sign; the library does the rest. */
static Inst *unusual_power(Expansion *e, Inst *x, Inst *y, Inst *size, Inst *is_huge) {
    Rounded whole = round_product(e, y, 1, 0);
    Inst *is_hard = either(e, is_huge, is_unusual_base(e, real_abs(e, x)));
    is_hard = either(e, is_hard, build_fcmp(&e->b, LLVMRealUNE, whole.value, y));
    is_hard = either(e, is_hard, compare(e, real_abs(e, y), LLVMRealOGT, 0x1p21));
    Inst *sign = build_binary_int(&e->b, OP_SHL, whole.bits, 31);
    return call_library_if(e, is_hard, flip_sign(e, size, sign));
}

Inst *expand_pow(Expansion *e, Inst *x) {
    Builder *b = &e->b;
    Inst *y = operand(e->call, 1);
    Factors factors = factorize(e, real_abs(e, x));
    Reduced reduced = (e->has_fma ? reduce_with_fma : reduce_in_double)(e, factors, y);
    Terms tail = precise_exp_tail();
    Inst *size = scaled_exp(e, &tail, reduced.r, reduced.n);

    /* Zero to a positive power then counts as an underflow, and to any other as huge. */
    Inst *log =
        build_select(b, compare(e, x, LLVMRealOEQ, 0), real(e, -INFINITY), reduced.rough_log);
    Inst *product = real_mul(e, y, log);
    Inst *vanishes = compare(e, product, LLVMRealOLT, (lowest_exponent(e) + 1) * M_LN2);
    size = build_select(b, vanishes, real(e, 0), size);
    Inst *is_huge = compare(e, product, LLVMRealUGT, highest_exponent(e) * M_LN2);

    Builder after = begin_rare(e, either(e, is_huge, is_unusual_base(e, x)));
    return end_rare(e, after, unusual_power(e, x, y, size, is_huge), size);
}
