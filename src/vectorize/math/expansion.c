#include "vectorize/math/expansion.h"

#include <math.h>
#include <string.h>

static const double RARELY = 0.0001;

/* A longer polynomial is split into its even and odd terms, which halves its latency. */
enum { LONGEST_CHAIN = 7 };

Inst *real(Expansion *e, double value) {
    return plan_float(e->b.plan, e->type, value);
}

Inst *real_add(Expansion *e, Inst *a, Inst *b) {
    return build_binary(&e->b, OP_FADD, a, b);
}

Inst *real_sub(Expansion *e, Inst *a, Inst *b) {
    return build_binary(&e->b, OP_FSUB, a, b);
}

Inst *real_mul(Expansion *e, Inst *a, Inst *b) {
    return build_binary(&e->b, OP_FMUL, a, b);
}

Inst *real_div(Expansion *e, Inst *a, Inst *b) {
    return build_binary(&e->b, OP_FDIV, a, b);
}

Inst *real_neg(Expansion *e, Inst *x) {
    return build_inst(&e->b, OP_FNEG, x->type, x, NULL, NULL);
}

Inst *real_abs(Expansion *e, Inst *x) {
    return build_intrinsic(&e->b, "llvm.fabs", x, NULL, NULL);
}

Inst *real_sqrt(Expansion *e, Inst *x) {
    return build_intrinsic(&e->b, "llvm.sqrt", x, NULL, NULL);
}

Inst *mul_add(Expansion *e, Inst *a, Inst *b, Inst *addend) {
    /* llvm.fmuladd only allows fusing, and some steps are exact only if they are fused. */
    return build_intrinsic(&e->b, e->has_fma ? "llvm.fma" : "llvm.fmuladd", a, b, addend);
}

Inst *compare(Expansion *e, Inst *x, LLVMRealPredicate predicate, double bound) {
    return build_fcmp(&e->b, predicate, x, real(e, bound));
}

Inst *both(Expansion *e, Inst *a, Inst *b) {
    return build_binary(&e->b, OP_AND, a, b);
}

Inst *either(Expansion *e, Inst *a, Inst *b) {
    return build_binary(&e->b, OP_OR, a, b);
}

Inst *at_least(Expansion *e, Inst *x, double bound) {
    return build_select(&e->b, compare(e, x, LLVMRealOLT, bound), real(e, bound), x);
}

Inst *at_most(Expansion *e, Inst *x, double bound) {
    return build_select(&e->b, compare(e, x, LLVMRealOGT, bound), real(e, bound), x);
}

/* Horner's rule on the coefficients first, first + step, and so on. */
static Inst *horner(Expansion *e, const Terms *coefficients, unsigned first, unsigned step,
                    Inst *x) {
    Inst *coefficient = plan_float(e->b.plan, x->type, coefficients->items[first]);
    if (first + step >= coefficients->count)
        return coefficient;
    return mul_add(e, horner(e, coefficients, first + step, step, x), x, coefficient);
}

Inst *polynomial_at(Expansion *e, const Terms *coefficients, Inst *x) {
    if (coefficients->count <= LONGEST_CHAIN)
        return horner(e, coefficients, 0, 1, x);
    Inst *square = real_mul(e, x, x);
    Inst *odd = horner(e, coefficients, 1, 2, square);
    Inst *even = horner(e, coefficients, 2, 2, square);
    return mul_add(e, mul_add(e, even, x, odd), x, real(e, coefficients->items[0]));
}

Inst *widened(Expansion *e, Inst *x) {
    return build_cast(&e->b, OP_FPEXT, x, LLVMDoubleTypeInContext(e->b.plan->context));
}

Inst *narrowed(Expansion *e, Inst *x) {
    return build_cast(&e->b, OP_FPTRUNC, x, e->type);
}

Inst *bits_of(Expansion *e, Inst *x) {
    return build_cast(&e->b, OP_BITCAST, x, e->bits_type);
}

Inst *from_bits(Expansion *e, Inst *bits) {
    return build_cast(&e->b, OP_BITCAST, bits, e->type);
}

int64_t bits_of_constant(const Expansion *e, double value) {
    float narrow = (float)value;
    int32_t narrow_bits;
    int64_t bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &value, sizeof value);
    return e->is_double ? bits : narrow_bits;
}

Inst *top_bit_of(Expansion *e, Inst *bits) {
    return build_binary_int(&e->b, OP_AND, bits, bits_of_constant(e, -0.0));
}

Inst *has_top_bit(Expansion *e, Inst *bits) {
    return build_icmp(&e->b, LLVMIntSLT, bits, plan_int(e->b.plan, e->bits_type, 0));
}

Inst *fits_in_digits(Expansion *e, Inst *x, int digits) {
    int64_t others = (INT64_C(1) << (e->fraction_bits + 1 - digits)) - 1;
    return build_icmp(&e->b, LLVMIntEQ, build_binary_int(&e->b, OP_AND, bits_of(e, x), others),
                      plan_int(e->b.plan, e->bits_type, 0));
}

Inst *flip_bits(Expansion *e, Inst *x, Inst *bits) {
    return from_bits(e, build_binary(&e->b, OP_XOR, bits_of(e, x), bits));
}

Inst *flip_sign(Expansion *e, Inst *x, Inst *if_negative) {
    return flip_bits(e, x, top_bit_of(e, bits_of(e, if_negative)));
}

Inst *with_exponent_field(Expansion *e, Inst *field) {
    return from_bits(e, build_binary_int(&e->b, OP_SHL, field, e->fraction_bits));
}

/* Numbers near this are one apart, so adding it does the rounding. */
static double rounding_shift(const Expansion *e) {
    return ldexp(1.5, e->fraction_bits);
}

static Rounded unshift(Expansion *e, Inst *sum, Inst *shift) {
    Inst *value = real_sub(e, sum, shift);
    return (Rounded){value, bits_of(e, sum)};
}

Rounded round_value(Expansion *e, Inst *x) {
    Inst *shift = real(e, rounding_shift(e));
    return unshift(e, real_add(e, x, shift), shift);
}

Rounded round_product(Expansion *e, Inst *x, Inst *factor, int offset) {
    Inst *shift = real(e, rounding_shift(e) + offset);
    return unshift(e, mul_add(e, x, factor, shift), shift);
}

Inst *power_by_squaring(Expansion *e, Inst *x, Rounded n, int digits) {
    int top = (int)type_bits(e->b.plan, e->bits_type) - 1;
    Inst *product = NULL;
    for (int digit = 0; digit < digits; digit++) {
        x = digit > 0 ? real_mul(e, x, x) : x;
        Inst *is_set = has_top_bit(e, build_binary_int(&e->b, OP_SHL, n.bits, top - digit));
        Inst *factor = build_select(&e->b, is_set, x, real(e, 1));
        product = product ? real_mul(e, product, factor) : factor;
    }
    return product;
}

Inst *subtract_multiple(Expansion *e, Inst *x, Inst *n, const Terms *pieces) {
    for (unsigned i = 0; i < pieces->count; i++)
        x = mul_add(e, n, real(e, -pieces->items[i]), x);
    return x;
}

Builder begin_rare(Expansion *e, Inst *condition) {
    Arms arms = build_if(&e->b, condition, RARELY);
    Builder after = e->b;
    e->b = arms.then;
    return after;
}

Inst *end_rare(Expansion *e, Builder after, Inst *rare, Inst *usual) {
    e->b = after;
    return join_values(&e->b, rare, usual);
}

static Inst *build_scalar_call(Expansion *e) {
    Inst *call = build_copy(&e->b, e->call);
    call->op = call->op == OP_FREM ? OP_FREM : OP_CALL;
    call->detail = 0;
    call->is_original = false;
    return call;
}

Inst *call_library_if(Expansion *e, Inst *condition, Inst *usual) {
    Builder after = begin_rare(e, condition);
    return end_rare(e, after, build_scalar_call(e), usual);
}

/* With a constant argument the call is uniform, so it is made once for all lanes. */
void set_errno_of_pair_if(Expansion *e, Inst *condition, double first, double second) {
    if (!e->sets_errno)
        return;
    Builder after = begin_rare(e, condition);
    Inst *call = build_scalar_call(e);
    for (unsigned i = 0; i < call->operands.count; i++)
        call->operands.items[i] = real(e, i == 0 ? first : second);
    e->b = after;
}

void set_errno_if(Expansion *e, Inst *condition, double argument) {
    set_errno_of_pair_if(e, condition, argument, argument);
}

Inst *may_have_underflowed(Expansion *e, Inst *y, Inst *x) {
    Inst *is_tiny = compare(e, real_abs(e, y), LLVMRealOLT, ldexp(1, 1 - e->exponent_bias));
    return both(e, is_tiny, compare(e, x, LLVMRealUNE, 0));
}
