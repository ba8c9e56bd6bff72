/* sin and cos, from x = n * pi / 2 + r, in one of two ways.
 *
 * With any integer n, |r| <= pi / 4. Both sin(r) and cos(r) are computed, and n's last two bits
 * pick one and its sign. The sine and the cosine of one angle then differ only in that choice, and
 * the plan's cleanup merges the rest.
 *
 * A sine or cosine by itself is cheaper with n even or odd, respectively. Then |r| <= pi / 2, and
 * the result is sin(r) or its negative. */
#include "vectorize/math/coefficients.h"

#include <math.h>

/* Beyond this, pi / 2 as coefficients.h splits it is not precise enough. */
static double greatest_angle(const Expansion *e) {
    return e->is_double ? 0x1p20 : e->has_fma ? 0x1p17 : 0x1p13;
}

static Inst *one_plus_series(Expansion *e, const Terms *tail, Inst *square) {
    return mul_add(e, polynomial_at(e, tail, square), square, real(e, 1));
}

static Inst *remainder_of(Expansion *e, Inst *x, Inst *steps, double quarters_in_step) {
    Terms pieces = e->has_fma ? *TERMS(e, FUSED_HALF_PI) : *TERMS(e, HALF_PI);
    for (unsigned i = 0; i < pieces.count; i++)
        pieces.items[i] *= quarters_in_step;
    return subtract_multiple(e, x, steps, &pieces);
}

static Inst *by_half_turns(Expansion *e, Inst *x, bool is_cosine) {
    Inst *per_radian = real(e, M_1_PI), *half = real(e, 0.5);
    Rounded n = is_cosine ? round_value(e, mul_add(e, x, per_radian, half))
                          : round_product(e, x, per_radian, 0);
    Inst *r = remainder_of(e, x, is_cosine ? real_sub(e, n.value, half) : n.value, 2);
    Inst *square = real_mul(e, r, r);
    /* Adding zero keeps the sign of sin(-0). */
    Inst *excess = mul_add(e, polynomial_at(e, TERMS(e, WIDE_SIN), square), square, real(e, 0));
    /* The polynomial aims a little high, so that the peaks are exactly 1 once they are cut. */
    Inst *sine = at_least(e, at_most(e, mul_add(e, r, excess, r), 1), -1);
    return flip_bits(e, sine,
                     build_binary_int(&e->b, OP_SHL, n.bits, type_bits(e->b.plan, e->type) - 1));
}

static Inst *by_quarter_turns(Expansion *e, Inst *x, bool is_cosine) {
    Builder *b = &e->b;
    Rounded n = round_product(e, x, real(e, M_2_PI), 0);
    Inst *r = remainder_of(e, x, n.value, 1);
    Inst *square = real_mul(e, r, r);
    Inst *sine = real_mul(e, r, one_plus_series(e, TERMS(e, SIN), square));
    Inst *cosine = one_plus_series(e, TERMS(e, COS), square);

    unsigned width = type_bits(b->plan, e->type);
    Inst *quarter_turn = build_binary_int(b, OP_SHL, n.bits, width - 1);
    Inst *half_turn = top_bit_of(e, build_binary_int(b, OP_SHL, n.bits, width - 2));
    Inst *is_odd = has_top_bit(e, quarter_turn);
    Inst *size = build_select(b, is_odd, is_cosine ? sine : cosine, is_cosine ? cosine : sine);
    return flip_bits(e, size,
                     is_cosine ? build_binary(b, OP_XOR, half_turn, quarter_turn) : half_turn);
}

static Inst *sine_or_cosine(Expansion *e, Inst *x, bool is_cosine) {
    Inst *y = (e->is_paired ? by_quarter_turns : by_half_turns)(e, x, is_cosine);
    return call_library_if(e, compare(e, real_abs(e, x), LLVMRealOGT, greatest_angle(e)), y);
}

Inst *expand_sin(Expansion *e, Inst *x) {
    return sine_or_cosine(e, x, false);
}

Inst *expand_cos(Expansion *e, Inst *x) {
    return sine_or_cosine(e, x, true);
}
