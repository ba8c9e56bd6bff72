/* fmod and ldexp: a few instructions each, while their arguments are moderate. */
#include "vectorize/math/expansion.h"

#include <math.h>

/* a * b + c, exactly if that is representable. The product of two floats is exact as a double. */
static Inst *fused_mul_add(Expansion *e, Inst *a, Inst *b, Inst *c) {
    if (e->has_fma)
        return mul_add(e, a, b, c);
    Inst *wide_a = widened(e, a), *wide_b = widened(e, b), *wide_c = widened(e, c);
    return narrowed(e, mul_add(e, wide_a, wide_b, wide_c));
}

/* The remainder is always a representable number, so a fused multiply-add finds it exactly. */
Inst *expand_fmod(Expansion *e, Inst *x) {
    if (e->is_double && !e->has_fma)
        return NULL;
    Inst *dividend = real_abs(e, x), *divisor = real_abs(e, operand(e->call, 1));
    Inst *quotient = real_div(e, dividend, divisor);
    Inst *rest = fused_mul_add(e, real_neg(e, round_value(e, quotient).value), divisor, dividend);
    Inst *overshot = compare(e, rest, LLVMRealOLT, 0);
    rest = build_select(&e->b, overshot, real_add(e, rest, divisor), rest);

    Inst *is_huge = compare(e, quotient, LLVMRealUGE, ldexp(1, e->fraction_bits - 1));
    Inst *is_extreme = either(e, is_huge, compare(e, divisor, LLVMRealOEQ, INFINITY));
    return call_library_if(e, is_extreme, flip_sign(e, rest, x));
}

Inst *expand_ldexp(Expansion *e, Inst *x) {
    Builder *b = &e->b;
    Inst *n = operand(e->call, 1);
    if (type_bits(b->plan, n->type) != 32)
        return NULL;
    Inst *field = build_binary_int(b, OP_ADD, n, e->exponent_bias);
    Inst *y = real_mul(e, x, with_exponent_field(e, build_resize(b, field, e->bits_type)));
    Inst *is_extreme = build_icmp(b, LLVMIntUGE, build_binary_int(b, OP_SUB, field, 1),
                                  plan_int(b->plan, n->type, 2 * e->exponent_bias));
    if (e->sets_errno) {
        is_extreme = either(e, is_extreme, compare(e, real_abs(e, y), LLVMRealOEQ, INFINITY));
        is_extreme = either(e, is_extreme, may_have_underflowed(e, y, x));
    }
    return call_library_if(e, is_extreme, y);
}
