/* Bounds on addresses that are no polynomials.
 *
 *     in[y * w + clamp(x + d, 0, w - 1)]     x[(i + k) % n]     table[byte]
 *
 * Such an address is a polynomial plus something between 0 and a slack, which is enough to tell it
 * from another array. Sums and products are taken as exact; an operation that depends on a value's
 * type assumes that the bounds lie within it. */
#include "depend/bounds.h"

enum { NARROW_RANGE = 1 << 16 };

static const Bounds UNKNOWN = {.low.is_unknown = true, .slack.is_unknown = true};

/* A value is no less, or no greater, than a bound that has no counter. */
typedef struct Limit {
    Polynomial value, bound;
    bool is_upper;
} Limit;

typedef struct {
    Nest *nest;
    IrLoop *loop;
    PolynomialVec *assumed;
    unsigned budget;
    const Limit *limit;  /* that a select has tested on the way here; or null */
    LLVMValueRef origin; /* a pointer that counts as 0; or null */
} Walk;

/* The least and greatest value anywhere in the nest. */
typedef struct {
    Polynomial least, greatest;
} Range;

static Bounds bounds_of(Walk *walk, LLVMValueRef value);

static void assume_ordered(Walk *walk, Polynomial lesser, Polynomial greater) {
    vec_push(walk->nest->arena, walk->assumed, poly_subtract(walk->nest, greater, lesser));
}

static Bounds between(Walk *walk, Polynomial least, Polynomial greatest) {
    return (Bounds){least, poly_subtract(walk->nest, greatest, least)};
}

static Range range_of(Walk *walk, LLVMValueRef inst, bool is_signed) {
    Nest *nest = walk->nest;
    Bounds bounds = bounds_of(walk, inst);
    Polynomial high = poly_extreme(nest, bounds.low, walk->loop, true, walk->assumed);
    Range range = {poly_extreme(nest, bounds.low, walk->loop, false, walk->assumed),
                   poly_add(nest, high, bounds.slack)};
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(inst));
    int64_t half = bits < 63 ? INT64_C(1) << (bits - 1) : 0;
    if (half || !is_signed)
        assume_ordered(walk, poly_constant(nest, is_signed ? -half : 0), range.least);
    /* A constant or a symbol is read as signed, so an unsigned value keeps to the lower half. */
    if (half)
        assume_ordered(walk, range.greatest, poly_constant(nest, half - 1));
    const Limit *limit = walk->limit;
    if (limit && bounds.slack.terms.count == 0 && poly_equals(nest, bounds.low, limit->value))
        *(limit->is_upper ? &range.greatest : &range.least) = limit->bound;
    return range;
}

static bool seems_less(const Walk *walk, Polynomial a, Polynomial b) {
    return poly_typical_value(walk->nest, a) < poly_typical_value(walk->nest, b);
}

/* The lesser or greater of two, which is assumed to be the one that it typically is. */
static Polynomial outermost(Walk *walk, Polynomial a, Polynomial b, bool greatest) {
    bool is_ordered = seems_less(walk, a, b);
    assume_ordered(walk, is_ordered ? a : b, is_ordered ? b : a);
    return is_ordered == greatest ? b : a;
}

static Range hull(Walk *walk, Range a, Range b) {
    return (Range){outermost(walk, a.least, b.least, false),
                   outermost(walk, a.greatest, b.greatest, true)};
}

static Bounds bounds_of_join(Walk *walk, LLVMValueRef phi) {
    IrLoop *loop = innermost_around(walk->nest, phi);
    if (!type_is_integer(LLVMTypeOf(phi)) || !loop ||
        ir_loop_header(loop) == LLVMGetInstructionParent(phi))
        return UNKNOWN;
    Range all = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (LLVMIsUndef(LLVMGetIncomingValue(phi, i)))
            return UNKNOWN;
        Range one = range_of(walk, LLVMGetIncomingValue(phi, i), true);
        all = i > 0 ? hull(walk, all, one) : one;
    }
    return between(walk, all.least, all.greatest);
}

/* A loop may have stopped in any of its iterations. */
static Bounds bounds_of_polynomial(Walk *walk, Polynomial exact) {
    Nest *nest = walk->nest;
    if (!poly_has_finished_counter(nest, exact, walk->loop))
        return (Bounds){.low = exact};
    IrLoop *loop = innermost_counted_loop(nest, exact);
    Polynomial least = poly_extreme(nest, exact, loop, false, walk->assumed);
    return between(walk, least, poly_extreme(nest, exact, loop, true, walk->assumed));
}

static bool is_fixed(const Walk *walk, LLVMValueRef value) {
    IrLoop *outermost = first_root(walk->nest);
    while (ir_loop_parent(outermost))
        outermost = ir_loop_parent(outermost);
    Evolution *evolution = walk->nest->evolution;
    return scev_is_invariant(evolution, scev_of(evolution, value), outermost);
}

/* On one side of a minimum or maximum, either operand's bound will do. A fixed one is the edge of
 * an array, as a rule, and the other may reach past that into the next. */
static Bounds bounds_of_extreme(Walk *walk, LLVMValueRef inst, bool is_max, bool is_signed) {
    Range a = range_of(walk, LLVMGetOperand(inst, 0), is_signed);
    Range b = range_of(walk, LLVMGetOperand(inst, 1), is_signed);
    bool takes_b =
        is_max ? seems_less(walk, a.least, b.least) : !seems_less(walk, a.greatest, b.greatest);
    if (is_fixed(walk, LLVMGetOperand(inst, 0)) != is_fixed(walk, LLVMGetOperand(inst, 1)))
        takes_b = is_fixed(walk, LLVMGetOperand(inst, 1));
    Range edge = takes_b ? b : a;
    return is_max ? between(walk, edge.least, outermost(walk, a.greatest, b.greatest, true))
                  : between(walk, outermost(walk, a.least, b.least, false), edge.greatest);
}

/* What a signed compare says of its first operand where it has an outcome. */
static Limit limit_by(Walk *walk, LLVMValueRef compare, bool outcome) {
    Limit limit = {.value.is_unknown = true};
    LLVMIntPredicate predicate =
        LLVMIsAICmpInst(compare) ? LLVMGetICmpPredicate(compare) : LLVMIntEQ;
    if ((predicate != LLVMIntSLT && predicate != LLVMIntSGT) ||
        !LLVMIsAConstantInt(LLVMGetOperand(compare, 1)) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(compare, 1))) > 64)
        return limit;
    unsigned assumptions = walk->assumed->count;
    Bounds tested = bounds_of(walk, LLVMGetOperand(compare, 0));
    if (tested.low.is_unknown || tested.slack.is_unknown || tested.slack.terms.count > 0) {
        walk->assumed->count = assumptions;
        return limit;
    }
    range_of(walk, LLVMGetOperand(compare, 0), true); /* so that it is exact */
    Polynomial bound =
        poly_constant(walk->nest, LLVMConstIntGetSExtValue(LLVMGetOperand(compare, 1)));
    int64_t past = !outcome ? 0 : predicate == LLVMIntSLT ? -1 : 1;
    return (Limit){tested.low, poly_offset(walk->nest, bound, past),
                   (predicate == LLVMIntSLT) == outcome};
}

static Range range_of_arm(Walk *walk, LLVMValueRef select, bool outcome) {
    const Limit *outer = walk->limit;
    Limit limit = limit_by(walk, LLVMGetOperand(select, 0), outcome);
    walk->limit = limit.value.is_unknown ? outer : &limit;
    Range range = range_of(walk, LLVMGetOperand(select, 2 - outcome), true);
    walk->limit = outer;
    return range;
}

static Bounds bounds_of_remainder(Walk *walk, LLVMValueRef inst) {
    if (LLVMGetInstructionOpcode(inst) == LLVMSRem)
        range_of(walk, LLVMGetOperand(inst, 0), false);
    Range divisor = range_of(walk, LLVMGetOperand(inst, 1), false);
    return (Bounds){.slack = poly_offset(walk->nest, divisor.greatest, -1)};
}

static Bounds bounds_of_product(Walk *walk, Bounds a, Bounds b) {
    Nest *nest = walk->nest;
    if (a.slack.terms.count == 0 && b.slack.terms.count > 0)
        return bounds_of_product(walk, b, a);
    if (b.slack.is_unknown || b.slack.terms.count > 0 || poly_has_counter(nest, b.low))
        return UNKNOWN;
    Bounds product = {poly_multiply(nest, a.low, b.low), poly_multiply(nest, a.slack, b.low)};
    bool is_negative = seems_less(walk, b.low, (Polynomial){0});
    assume_ordered(walk, (Polynomial){0}, poly_scale(nest, b.low, is_negative ? -1 : 1));
    return is_negative ? between(walk, poly_add(nest, product.low, product.slack), product.low)
                       : product;
}

static Bounds bounds_of_sum(Walk *walk, Bounds a, Bounds b) {
    return (Bounds){poly_add(walk->nest, a.low, b.low), poly_add(walk->nest, a.slack, b.slack)};
}

static Bounds exactly(Walk *walk, uint64_t number) {
    return (Bounds){.low = poly_constant(walk->nest, (int64_t)number)};
}

static Bounds bounds_of_extension(Walk *walk, LLVMValueRef narrow, bool is_signed) {
    Range range = range_of(walk, narrow, is_signed);
    return between(walk, range.least, range.greatest);
}

static Bounds bounds_of_element(Walk *walk, LLVMValueRef gep) {
    LLVMTargetDataRef layout = walk->nest->layout;
    Bounds address = bounds_of(walk, LLVMGetOperand(gep, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        Bounds bytes;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            bytes = exactly(walk, LLVMOffsetOfElement(layout, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            bool is_narrow = LLVMGetIntTypeWidth(LLVMTypeOf(index)) < 64;
            bytes = is_narrow ? bounds_of_extension(walk, index, true) : bounds_of(walk, index);
            bytes = bounds_of_product(walk, bytes, exactly(walk, LLVMABISizeOfType(layout, type)));
        }
        address = bounds_of_sum(walk, address, bytes);
    }
    return address;
}

static Bounds bounds_of_operation(Walk *walk, LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    switch (opcode == LLVMOr && LLVMGetIsDisjoint(inst) ? LLVMAdd : opcode) {
    case LLVMGetElementPtr:
        return bounds_of_element(walk, inst);
    case LLVMAdd:
    case LLVMSub: {
        Bounds a = bounds_of(walk, LLVMGetOperand(inst, 0)),
               b = bounds_of(walk, LLVMGetOperand(inst, 1));
        if (opcode == LLVMSub)
            b.low = poly_scale(walk->nest, poly_add(walk->nest, b.low, b.slack), -1);
        return bounds_of_sum(walk, a, b);
    }
    case LLVMMul: {
        Bounds a = bounds_of(walk, LLVMGetOperand(inst, 0));
        return bounds_of_product(walk, a, bounds_of(walk, LLVMGetOperand(inst, 1)));
    }
    case LLVMShl: {
        LLVMValueRef shift = LLVMIsAConstantInt(LLVMGetOperand(inst, 1));
        if (!shift || LLVMConstIntGetZExtValue(shift) > 31)
            return UNKNOWN;
        return bounds_of_product(walk, bounds_of(walk, LLVMGetOperand(inst, 0)),
                                 exactly(walk, UINT64_C(1) << LLVMConstIntGetZExtValue(shift)));
    }
    case LLVMTrunc:
        return bounds_of(walk, LLVMGetOperand(inst, 0));
    case LLVMSExt:
    case LLVMZExt:
        return bounds_of_extension(walk, LLVMGetOperand(inst, 0), opcode == LLVMSExt);
    case LLVMURem:
    case LLVMSRem:
        return bounds_of_remainder(walk, inst);
    case LLVMSelect: {
        if (!type_is_integer(LLVMTypeOf(inst)))
            return UNKNOWN;
        Range a = range_of_arm(walk, inst, true);
        Range both = hull(walk, a, range_of_arm(walk, inst, false));
        return between(walk, both.least, both.greatest);
    }
    case LLVMPHI:
        return bounds_of_join(walk, inst);
    default: {
        bool is_max = ir_calls(inst, "llvm.smax.") || ir_calls(inst, "llvm.umax.");
        bool is_signed = ir_calls(inst, "llvm.smax.") || ir_calls(inst, "llvm.smin.");
        return is_max || is_signed || ir_calls(inst, "llvm.umin.")
                   ? bounds_of_extreme(walk, inst, is_max, is_signed)
                   : UNKNOWN;
    }
    }
}

static Bounds bounds_of(Walk *walk, LLVMValueRef value) {
    Nest *nest = walk->nest;
    if (value == walk->origin)
        return exactly(walk, 0);
    Scev *scev = scev_of(nest->evolution, value);
    if (!spend(&walk->budget) || !scev || bits_of_scev(nest, scev) > 64)
        return UNKNOWN;
    unsigned assumptions = walk->assumed->count;
    Polynomial exact = poly_from_scev(nest, scev, walk->assumed);
    if (!exact.is_unknown)
        return bounds_of_polynomial(walk, exact);
    walk->assumed->count = assumptions;

    int64_t least, greatest;
    if (scev_signed_range(nest->evolution, scev, &least, &greatest) && least > -NARROW_RANGE &&
        greatest < NARROW_RANGE)
        return between(walk, poly_constant(nest, least), poly_constant(nest, greatest));
    return LLVMIsAInstruction(value) ? bounds_of_operation(walk, value) : UNKNOWN;
}

Bounds bounds_of_address(Nest *nest, LLVMValueRef address, LLVMValueRef origin, IrLoop *loop,
                         PolynomialVec *assumed) {
    Bounds bounds =
        bounds_of(&(Walk){nest, loop, assumed, EXPRESSION_BUDGET, NULL, origin}, address);
    return bounds.low.is_unknown || bounds.slack.is_unknown ? UNKNOWN : bounds;
}

static Polynomial term_over_entries(Nest *nest, Monomial term, bool greatest,
                                    PolynomialVec *assumed) {
    Polynomial factor = poly_constant(nest, term.coefficient);
    const Table *leader = NULL;
    for (unsigned i = 0; i < term.degree; i++) {
        const Table *table = nest->symbols.items[term.symbols[i]].table;
        if (!table || type_is_pointer(LLVMTypeOf(table->load)))
            factor = poly_multiply(nest, factor, poly_numbered_symbol(nest, term.symbols[i]));
        else if (leader)
            return UNKNOWN.low;
        else
            leader = table->leader;
    }
    if (!leader)
        return factor;
    if (poly_has_counter(nest, factor))
        return UNKNOWN.low;
    bool rises = poly_typical_value(nest, factor) >= 0;
    vec_push(nest->arena, assumed, poly_scale(nest, factor, rises ? 1 : -1));
    Symbol end = {.value = scev_of(nest->evolution, leader->load),
                  .scanned = leader,
                  .is_greatest = rises == greatest};
    return poly_multiply(nest, factor, poly_symbol(nest, end));
}

static Polynomial extreme_over_entries(Nest *nest, Polynomial a, bool greatest,
                                       PolynomialVec *assumed) {
    Polynomial extreme = {.is_unknown = a.is_unknown};
    vec_each (term, a.terms)
        extreme = poly_add(nest, extreme, term_over_entries(nest, term, greatest, assumed));
    return extreme;
}

Bounds bounds_over_entries(Nest *nest, Bounds bounds, PolynomialVec *assumed) {
    PolynomialVec for_each_entry = *assumed;
    *assumed = (PolynomialVec){0};
    vec_each (assumption, for_each_entry) {
        Polynomial least = extreme_over_entries(nest, assumption, false, assumed);
        vec_push(nest->arena, assumed, least);
    }
    Polynomial low = extreme_over_entries(nest, bounds.low, false, assumed);
    Polynomial high =
        extreme_over_entries(nest, poly_add(nest, bounds.low, bounds.slack), true, assumed);
    return (Bounds){low, poly_subtract(nest, high, low)};
}
