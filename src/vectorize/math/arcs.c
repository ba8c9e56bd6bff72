/* asin, acos, atanf and atan2f. Each is an odd series of a small argument, reflected into place. */
#include "vectorize/math/coefficients.h"

#include <math.h>

/* x + x^3 * tail(x^2) */
static Inst *odd_series(Expansion *e, const Terms *tail, Inst *x, Inst *square) {
    Inst *cube = real_mul(e, x, square);
    return mul_add(e, cube, polynomial_at(e, tail, square), x);
}

static Inst *reflect_if(Expansion *e, Inst *condition, double from, Inst *angle) {
    return build_select(&e->b, condition, real_sub(e, real(e, from), angle), angle);
}

/* asin |x|, or if |x| is large, acos |x| = 2 * asin(sqrt((1 - |x|) / 2)). */
static Inst *nearer_arc(Expansion *e, Inst *size, Inst *is_large) {
    Builder *b = &e->b;
    set_errno_if(e, compare(e, size, LLVMRealOGT, 1), 2);
    Inst *half_rest = mul_add(e, size, real(e, -0.5), real(e, 0.5));
    Inst *square = build_select(b, is_large, half_rest, real_mul(e, size, size));
    Inst *root = real_sqrt(e, half_rest);
    Inst *sine = build_select(b, is_large, real_add(e, root, root), size);
    return odd_series(e, TERMS(e, ASIN), sine, square);
}

Inst *expand_asin(Expansion *e, Inst *x) {
    Inst *size = real_abs(e, x), *is_large = compare(e, size, LLVMRealOGT, 0.5);
    return flip_sign(e, reflect_if(e, is_large, M_PI_2, nearer_arc(e, size, is_large)), x);
}

Inst *expand_acos(Expansion *e, Inst *x) {
    Inst *size = real_abs(e, x), *is_large = compare(e, size, LLVMRealOGT, 0.5);
    Inst *arc = nearer_arc(e, size, is_large);
    Inst *if_large = reflect_if(e, compare(e, x, LLVMRealOLT, 0), M_PI, arc);
    Inst *if_small = real_sub(e, real(e, M_PI_2), flip_sign(e, arc, x));
    return build_select(&e->b, is_large, if_large, if_small);
}

/* `ratio` is the lesser side over the greater. */
static Inst *angle_in_quadrant(Expansion *e, Inst *ratio, Inst *is_steep) {
    Inst *angle = odd_series(e, &ATAN_FLOAT, ratio, real_mul(e, ratio, ratio));
    return reflect_if(e, is_steep, M_PI_2, angle);
}

Inst *expand_atan(Expansion *e, Inst *x) {
    if (e->is_double)
        return NULL;
    Inst *size = real_abs(e, x), *is_steep = compare(e, size, LLVMRealOGT, 1);
    Inst *ratio = build_select(&e->b, is_steep, real_div(e, real(e, 1), size), size);
    return flip_sign(e, angle_in_quadrant(e, ratio, is_steep), x);
}

Inst *expand_atan2(Expansion *e, Inst *y) {
    if (e->is_double)
        return NULL;
    Builder *b = &e->b;
    Inst *x = operand(e->call, 1), *run = real_abs(e, x), *rise = real_abs(e, y);
    Inst *is_steep = build_fcmp(b, LLVMRealOGT, rise, run);
    Inst *lesser = build_select(b, is_steep, run, rise);
    Inst *ratio = real_div(e, lesser, build_select(b, is_steep, rise, run));
    /* C takes 0 / 0 for 0 here, and infinity / infinity for 1. */
    Inst *if_equal = build_select(b, compare(e, run, LLVMRealOEQ, 0), real(e, 0), real(e, 1));
    ratio = build_select(b, build_fcmp(b, LLVMRealOEQ, rise, run), if_equal, ratio);

    Inst *angle = angle_in_quadrant(e, ratio, is_steep);
    angle = flip_sign(e, reflect_if(e, has_top_bit(e, bits_of(e, x)), M_PI, angle), y);
    return e->sets_errno ? call_library_if(e, may_have_underflowed(e, angle, y), angle) : angle;
}
