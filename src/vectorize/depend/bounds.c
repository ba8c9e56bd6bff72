/* Bounds on addresses that are no polynomials.
 *
 *     in[y * w + clamp(x + d, 0, w - 1)]     x[(i + k) % n]     table[byte]
 *
 * Such an address is a polynomial plus something between 0 and a slack, which is enough to tell it
 * from another array. Sums and products are taken as exact; an operation that depends on a value's
 * type assumes that the bounds lie within it. */
#include "vectorize/depend/dependence.h"

enum { BUDGET = 64, NARROW_RANGE = 1 << 16 };

static const Bounds UNKNOWN = {.low.is_unknown = true, .slack.is_unknown = true};

typedef struct {
    Algebra *algebra;
    IrLoop *loop;
    PolynomialVec *assumed;
    unsigned budget;
} Walk;

/* The least and greatest value anywhere in the nest. */
typedef struct {
    Polynomial least, greatest;
} Range;

static Bounds bounds_of(Walk *walk, const Inst *inst);

static void assume_ordered(Walk *walk, Polynomial lesser, Polynomial greater) {
    vec_push(walk->algebra->plan->arena, walk->assumed,
             poly_subtract(walk->algebra, greater, lesser));
}

static Bounds between(Walk *walk, Polynomial least, Polynomial greatest) {
    return (Bounds){least, poly_subtract(walk->algebra, greatest, least)};
}

static Range range_of(Walk *walk, const Inst *inst, bool is_signed) {
    Algebra *algebra = walk->algebra;
    Bounds bounds = bounds_of(walk, inst);
    Polynomial high = poly_extreme(algebra, bounds.low, walk->loop, true, walk->assumed);
    Range range = {poly_extreme(algebra, bounds.low, walk->loop, false, walk->assumed),
                   poly_add(algebra, high, bounds.slack)};
    unsigned bits = type_bits(algebra->plan, inst->type);
    int64_t half = bits < 63 ? INT64_C(1) << (bits - 1) : 0;
    if (half || !is_signed)
        assume_ordered(walk, poly_constant(algebra, is_signed ? -half : 0), range.least);
    /* A constant or a symbol is read as signed, so an unsigned value keeps to the lower half. */
    if (half)
        assume_ordered(walk, range.greatest, poly_constant(algebra, half - 1));
    return range;
}

static bool seems_less(const Walk *walk, Polynomial a, Polynomial b) {
    return poly_typical_value(walk->algebra, a) < poly_typical_value(walk->algebra, b);
}

/* The lesser or greater of two, which is assumed to be the one that it typically is. */
static Polynomial outermost(Walk *walk, Polynomial a, Polynomial b, bool greatest) {
    bool is_ordered = seems_less(walk, a, b);
    assume_ordered(walk, is_ordered ? a : b, is_ordered ? b : a);
    return is_ordered == greatest ? b : a;
}

static Bounds bounds_of_either(Walk *walk, Range a, Range b) {
    return between(walk, outermost(walk, a.least, b.least, false),
                   outermost(walk, a.greatest, b.greatest, true));
}

/* On one side of a minimum or maximum, either operand's bound will do. */
static Bounds bounds_of_extreme(Walk *walk, const Inst *inst, bool is_max, bool is_signed) {
    Range a = range_of(walk, operand(inst, 0), is_signed);
    Range b = range_of(walk, operand(inst, 1), is_signed);
    if (is_max)
        return between(walk, seems_less(walk, a.least, b.least) ? b.least : a.least,
                       outermost(walk, a.greatest, b.greatest, true));
    return between(walk, outermost(walk, a.least, b.least, false),
                   seems_less(walk, a.greatest, b.greatest) ? a.greatest : b.greatest);
}

static Bounds bounds_of_remainder(Walk *walk, const Inst *inst) {
    if (inst->op == OP_SREM)
        range_of(walk, operand(inst, 0), false);
    Range divisor = range_of(walk, operand(inst, 1), false);
    return (Bounds){.slack = poly_offset(walk->algebra, divisor.greatest, -1)};
}

static Bounds bounds_of_product(Walk *walk, Bounds a, Bounds b) {
    Algebra *algebra = walk->algebra;
    if (a.slack.terms.count == 0 && b.slack.terms.count > 0)
        return bounds_of_product(walk, b, a);
    if (b.slack.is_unknown || b.slack.terms.count > 0 || poly_has_counter(algebra, b.low))
        return UNKNOWN;
    Bounds product = {poly_multiply(algebra, a.low, b.low), poly_multiply(algebra, a.slack, b.low)};
    bool is_negative = seems_less(walk, b.low, (Polynomial){0});
    assume_ordered(walk, (Polynomial){0}, poly_scale(algebra, b.low, is_negative ? -1 : 1));
    return is_negative ? between(walk, poly_add(algebra, product.low, product.slack), product.low)
                       : product;
}

static Bounds bounds_of_operation(Walk *walk, const Inst *inst) {
    Algebra *algebra = walk->algebra;
    int64_t shift;
    switch (inst->op) {
    case OP_PTRADD:
    case OP_ADD:
    case OP_SUB: {
        Bounds a = bounds_of(walk, operand(inst, 0)), b = bounds_of(walk, operand(inst, 1));
        Polynomial low = inst->op == OP_SUB
                             ? poly_subtract(algebra, a.low, poly_add(algebra, b.low, b.slack))
                             : poly_add(algebra, a.low, b.low);
        return (Bounds){low, poly_add(algebra, a.slack, b.slack)};
    }
    case OP_MUL: {
        Bounds a = bounds_of(walk, operand(inst, 0));
        return bounds_of_product(walk, a, bounds_of(walk, operand(inst, 1)));
    }
    case OP_SHL:
        if (!is_constant(operand(inst, 1), &shift) || shift < 0 || shift > 31)
            return UNKNOWN;
        return bounds_of_product(walk, bounds_of(walk, operand(inst, 0)),
                                 (Bounds){.low = poly_constant(algebra, INT64_C(1) << shift)});
    case OP_TRUNC:
        return bounds_of(walk, operand(inst, 0));
    case OP_SEXT:
    case OP_ZEXT: {
        Range range = range_of(walk, operand(inst, 0), inst->op == OP_SEXT);
        return between(walk, range.least, range.greatest);
    }
    case OP_UREM:
    case OP_SREM:
        return bounds_of_remainder(walk, inst);
    case OP_SELECT: {
        if (!type_is_integer(inst->type))
            return UNKNOWN;
        Range a = range_of(walk, operand(inst, 1), true);
        return bounds_of_either(walk, a, range_of(walk, operand(inst, 2), true));
    }
    default: {
        bool is_max = is_intrinsic(inst, "llvm.smax") || is_intrinsic(inst, "llvm.umax");
        bool is_signed = is_intrinsic(inst, "llvm.smax") || is_intrinsic(inst, "llvm.smin");
        return is_max || is_signed || is_intrinsic(inst, "llvm.umin")
                   ? bounds_of_extreme(walk, inst, is_max, is_signed)
                   : UNKNOWN;
    }
    }
}

static Bounds bounds_of(Walk *walk, const Inst *inst) {
    Algebra *algebra = walk->algebra;
    const Plan *plan = algebra->plan;
    if (walk->budget == 0 || type_bits(plan, inst->type) > 64)
        return UNKNOWN;
    walk->budget--;
    Scev *scev = inst->op == OP_INVARIANT ? inst->scev
                 : inst->op == OP_INPUT || inst->is_original
                     ? scev_of(plan->evolution, inst->origin)
                     : NULL;
    unsigned assumptions = walk->assumed->count;
    Polynomial exact = poly_from_scev(algebra, scev, walk->assumed);
    if (!exact.is_unknown)
        return (Bounds){.low = exact};
    walk->assumed->count = assumptions;

    int64_t least, greatest;
    if (scev && scev_signed_range(plan->evolution, scev, &least, &greatest) &&
        least > -NARROW_RANGE && greatest < NARROW_RANGE)
        return between(walk, poly_constant(algebra, least), poly_constant(algebra, greatest));
    return bounds_of_operation(walk, inst);
}

Bounds bounds_of_address(Algebra *algebra, const Inst *address, IrLoop *loop,
                         PolynomialVec *assumed) {
    Bounds bounds = bounds_of(&(Walk){algebra, loop, assumed, BUDGET}, address);
    return bounds.low.is_unknown || bounds.slack.is_unknown ? UNKNOWN : bounds;
}
