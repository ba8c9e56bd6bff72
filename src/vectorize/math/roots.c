/* sqrt, hypot and cbrt.
 *
 * The last two end with one step of Newton's method. That brings them within half an ulp of a root
 * that is a number of the type, and so gives that root exactly. */
#include "vectorize/math/expansion.h"

#include <math.h>

Inst *expand_sqrt(Expansion *e, Inst *x) {
    Inst *root = real_sqrt(e, x);
    root->fast_math = e->call->fast_math;
    return call_library_if(e, compare(e, x, LLVMRealOLT, 0), root);
}

/* 1 / (2 x) within 6%, for a positive x. A number's bits are roughly its logarithm. */
static Inst *rough_half_reciprocal(Expansion *e, Inst *x) {
    int64_t origin = bits_of_constant(e, ldexp(1.9, e->exponent_bias - 2));
    Inst *bits =
        build_binary(&e->b, OP_SUB, plan_int(e->b.plan, e->bits_type, origin), bits_of(e, x));
    return from_bits(e, bits);
}

/* With a >= b, the root h is so near to a that a - h is exact. What h^2 lacks is then
 * b^2 + (a - h) (a + h), in which nothing as great as a^2 is rounded. */
Inst *expand_hypot(Expansion *e, Inst *x) {
    Inst *first = real_abs(e, x), *second = real_abs(e, operand(e->call, 1));
    Inst *a = build_select(&e->b, build_fcmp(&e->b, LLVMRealOGT, first, second), first, second);
    Inst *b = build_select(&e->b, build_fcmp(&e->b, LLVMRealOLT, second, first), second, first);
    Inst *b_squared = real_mul(e, b, b), *sum = mul_add(e, a, a, b_squared);
    Inst *h = real_sqrt(e, sum);
    Inst *lack = mul_add(e, real_sub(e, a, h), real_add(e, a, h), b_squared);
    h = mul_add(e, lack, rough_half_reciprocal(e, h), h);

    /* Near underflow, the correction would be lost. */
    Inst *is_tiny = compare(e, sum, LLVMRealOLT, ldexp(1, e->fraction_bits - e->exponent_bias));
    Inst *is_extreme = either(e, both(e, is_tiny, compare(e, a, LLVMRealOGT, 0)),
                              compare(e, sum, LLVMRealUEQ, INFINITY));
    return call_library_if(e, is_extreme, h);
}

/* x^(-1/3) within 3.5%: the bits are 4/3 of those of 1, less a third of those of x. The division
 * is done in floating point, on as many of them as fit below those of a power of two. */
static Inst *rough_inverse_cube_root(Expansion *e, Inst *x) {
    Builder *b = &e->b;
    int dropped = (int)type_bits(b->plan, e->bits_type) - e->fraction_bits;
    double shift = ldexp(1, e->fraction_bits);
    double one = ldexp(e->exponent_bias - 0.05, e->fraction_bits - dropped); /* centres the error */
    Inst *top = build_binary_int(b, OP_LSHR, bits_of(e, x), dropped);
    Inst *shifted = from_bits(e, build_binary_int(b, OP_OR, top, bits_of_constant(e, shift)));
    Inst *guess = mul_add(e, shifted, real(e, -1.0 / 3), real(e, (shift + one) * 4 / 3));
    return from_bits(e, build_binary_int(b, OP_SHL, bits_of(e, guess), dropped));
}

/* If x r^3 = 1 - d, then x^(-1/3) = r (1 - d)^(-1/3), of which `series` is the start. */
static Inst *refine_inverse_cube_root(Expansion *e, Inst *x, Inst *r, unsigned terms) {
    Terms series = {terms, {1, 1.0 / 3, 2.0 / 9, 14.0 / 81, 35.0 / 243}};
    Inst *d = mul_add(e, real_neg(e, real_mul(e, x, r)), real_mul(e, r, r), real(e, 1));
    return real_mul(e, r, polynomial_at(e, &series, d));
}

/* For zero, or a positive x far from overflow and underflow. */
static Inst *cube_root(Expansion *e, Inst *x) {
    Inst *r = refine_inverse_cube_root(e, x, rough_inverse_cube_root(e, x), 5);
    if (e->is_double)
        r = refine_inverse_cube_root(e, x, r, 2);
    Inst *r_squared = real_mul(e, r, r), *y = real_mul(e, x, r_squared);
    Inst *excess = mul_add(e, real_mul(e, y, y), y, real_neg(e, x));
    return mul_add(e, excess, real_mul(e, r_squared, real(e, -1.0 / 3)), y);
}

static Inst *extreme_cube_root(Expansion *e, Inst *x, Inst *is_tiny) {
    Builder *b = &e->b;
    double step = ldexp(1, e->fraction_bits), cube = step * step * step;
    Inst *moderate = real_mul(e, x, build_select(b, is_tiny, real(e, cube), real(e, 1 / cube)));
    Inst *root = cube_root(e, moderate);
    root = real_mul(e, root, build_select(b, is_tiny, real(e, 1 / step), real(e, step)));
    return build_select(b, compare(e, x, LLVMRealOLT, INFINITY), root, x);
}

Inst *expand_cbrt(Expansion *e, Inst *x) {
    double limit = ldexp(1, e->exponent_bias - 2 * e->fraction_bits);
    Inst *size = real_abs(e, x), *root = cube_root(e, size);
    Inst *is_tiny = compare(e, size, LLVMRealOLT, 1 / limit);
    Inst *is_extreme = either(e, both(e, is_tiny, compare(e, size, LLVMRealOGT, 0)),
                              compare(e, size, LLVMRealUGT, limit));
    Builder after = begin_rare(e, is_extreme);
    return flip_sign(e, end_rare(e, after, extreme_cube_root(e, size, is_tiny), root), x);
}
