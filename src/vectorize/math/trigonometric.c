/* sin and cos, from x = n * pi / 2 + r, where n is an integer and |r| <= pi / 4.
 *
 * Both sin(r) and cos(r) are computed, and n's last two bits pick one and its sign. The sine and
 * the cosine of one angle differ only in that choice, so the plan's cleanup merges the rest. */
#include "vectorize/math/coefficients.h"

#include <math.h>

/* Beyond this, pi / 2 as coefficients.h splits it is not precise enough. */
static double greatest_angle(const Expansion *e) {
    return e->is_double ? 0x1p20 : e->has_fma ? 0x1p18 : 0x1p13;
}

static Inst *one_plus_series(Expansion *e, const Terms *tail, Inst *square) {
    return mul_add(e, polynomial_at(e, tail, square), square, real(e, 1));
}

static Inst *sine_or_cosine(Expansion *e, Inst *x, bool is_cosine) {
    Builder *b = &e->b;
    Rounded n = round_product(e, x, M_2_PI, 0);
    Inst *r =
        subtract_multiple(e, x, n.value, e->has_fma ? TERMS(e, FUSED_HALF_PI) : TERMS(e, HALF_PI));
    Inst *square = real_mul(e, r, r);
    Inst *sine = real_mul(e, r, one_plus_series(e, TERMS(e, SIN), square));
    Inst *cosine = one_plus_series(e, TERMS(e, COS), square);

    unsigned width = type_bits(b->plan, e->type);
    Inst *quarter_turn = build_binary_int(b, OP_SHL, n.bits, width - 1);
    Inst *half_turn = sign_of(e, build_binary_int(b, OP_SHL, n.bits, width - 2));
    Inst *is_odd = build_icmp(b, LLVMIntSLT, quarter_turn, plan_int(b->plan, e->bits_type, 0));
    Inst *size = build_select(b, is_odd, is_cosine ? sine : cosine, is_cosine ? cosine : sine);
    Inst *y = flip_sign(e, size,
                        is_cosine ? build_binary(b, OP_XOR, half_turn, quarter_turn) : half_turn);
    return call_library_if(e, compare(e, real_abs(e, x), LLVMRealOGT, greatest_angle(e)), y);
}

Inst *expand_sin(Expansion *e, Inst *x) {
    return sine_or_cosine(e, x, false);
}

Inst *expand_cos(Expansion *e, Inst *x) {
    return sine_or_cosine(e, x, true);
}
