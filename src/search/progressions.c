#include "search/progressions.h"

#include <stdlib.h>

enum { LONGEST_STEP = 1 << 20 };

static Scev *wide_int(const Tracer *t, int64_t value) {
    LLVMContextRef context = ir_context(LLVMBasicBlockAsValue(ir_loop_header(t->loop)));
    return scev_int(t->evolution, LLVMInt64TypeInContext(context), value);
}

static Scev *widened(const Tracer *t, Scev *value, bool is_signed) {
    return scev_extend(t->evolution, value, scev_type(wide_int(t, 0)), is_signed);
}

static Progression progression_if_short(Scev *start, int64_t step) {
    return step > -LONGEST_STEP && step < LONGEST_STEP ? (Progression){start, step}
                                                       : (Progression){0};
}

static Progression progression_of_sum(const Tracer *t, Scev *sum, ScevVec *limits) {
    Progression total = progression_of(t, scev_operand(sum, 0), limits);
    for (unsigned i = 1; total.start && i < scev_operand_count(sum); i++) {
        Progression term = progression_of(t, scev_operand(sum, i), limits);
        total.start = term.start ? scev_add(t->evolution, total.start, term.start) : NULL;
        total.step += term.step;
    }
    return progression_if_short(total.start, total.step);
}

static Progression progression_of_product(const Tracer *t, Scev *product, ScevVec *limits) {
    Scev *factor = scev_operand(product, 0);
    if (scev_operand_count(product) != 2 || scev_kind(factor) != SCEV_CONSTANT ||
        !progression_if_short(factor, scev_constant(factor)).start)
        return (Progression){0};
    Progression part = progression_of(t, scev_operand(product, 1), limits);
    return part.start ? progression_if_short(scev_multiply(t->evolution, factor, part.start),
                                             part.step * scev_constant(factor))
                      : part;
}

static Progression progression_of_extension(const Tracer *t, Scev *extension, ScevVec *limits) {
    bool is_signed = scev_kind(extension) == SCEV_SIGN_EXTEND;
    Progression narrow = progression_of(t, scev_operand(extension, 0), limits);
    if (!narrow.start || narrow.step == 0)
        return (Progression){0};
    uint64_t span = UINT64_C(1) << LLVMGetIntTypeWidth(scev_type(narrow.start));
    int64_t least = is_signed ? -(int64_t)(span / 2) : 0, greatest = least + (int64_t)(span - 1);
    Scev *start = widened(t, narrow.start, is_signed);
    Scev *room = narrow.step > 0 ? scev_subtract(t->evolution, wide_int(t, greatest), start)
                                 : scev_subtract(t->evolution, start, wide_int(t, least));
    vec_push(t->arena, limits, scev_divide(t->evolution, room, llabs(narrow.step)));
    return (Progression){scev_extend(t->evolution, narrow.start, scev_type(extension), is_signed),
                         narrow.step};
}

Progression progression_of(const Tracer *t, Scev *value, ScevVec *limits) {
    if (!value || (type_is_integer(scev_type(value)) && LLVMGetIntTypeWidth(scev_type(value)) > 64))
        return (Progression){0};
    if (scev_is_available_before(t->evolution, value, t->loop))
        return (Progression){value, 0};
    switch (scev_kind(value)) {
    case SCEV_RECURRENCE: {
        Induction induction = induction_of(value, t->loop);
        return induction.constant_step &&
                       scev_is_available_before(t->evolution, induction.start, t->loop)
                   ? progression_if_short(induction.start, induction.constant_step)
                   : (Progression){0};
    }
    case SCEV_ADD:
        return progression_of_sum(t, value, limits);
    case SCEV_MUL:
        return progression_of_product(t, value, limits);
    case SCEV_SIGN_EXTEND:
    case SCEV_ZERO_EXTEND:
        return progression_of_extension(t, value, limits);
    default: {
        /* Reverse iterators are often kept as integers. */
        LLVMValueRef cast = LLVMIsAIntToPtrInst(scev_value(value));
        Scev *number = cast ? scev_of(t->evolution, LLVMGetOperand(cast, 0)) : NULL;
        return number && scev_type(number) == scev_type(wide_int(t, 0))
                   ? progression_of(t, number, limits)
                   : (Progression){0};
    }
    }
}

Progression progression_of_address(const Tracer *t, LLVMValueRef pointer, unsigned bytes,
                                   ScevVec *limits) {
    Evolution *evolution = t->evolution;
    Scev *address = scev_of(evolution, pointer);
    Induction induction = induction_of(address, t->loop);
    if (!induction.step || bytes == 1 || !LLVMIsALoadInst(scev_value(induction.step)))
        return progression_of(t, address, limits);
    if (!scev_is_available_before(evolution, induction.start, t->loop) ||
        !scev_is_available_before(evolution, induction.step, t->loop))
        return (Progression){0};
    /* A stride from a Fortran descriptor. The limit is 0 unless it is one element, and then none.
     */
    Scev *excess = scev_subtract(evolution, induction.step, wide_int(t, bytes));
    Scev *differs = scev_least(evolution, excess, wide_int(t, 1));
    vec_push(t->arena, limits, scev_subtract(evolution, differs, wide_int(t, 1)));
    return (Progression){induction.start, bytes};
}

bool limit_to_outcome(const Tracer *t, LLVMValueRef compare, bool outcome, ScevVec *limits) {
    ScevVec needed = {0};
    Progression left =
        progression_of(t, scev_of(t->evolution, LLVMGetOperand(compare, 0)), &needed);
    Progression right =
        progression_of(t, scev_of(t->evolution, LLVMGetOperand(compare, 1)), &needed);
    if (!left.start || !right.start || left.step == right.step || left.step * right.step > 0)
        return false;
    bool left_is_low = left.step > right.step;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
    bool says_less = is_upper_bound(predicate);
    bool is_order = !is_equality(predicate);
    if (outcome != (is_order ? says_less == left_is_low : predicate == LLVMIntNE))
        return false;

    Scev *low = scev_as_integer(t->evolution, left_is_low ? left.start : right.start);
    Scev *high = scev_as_integer(t->evolution, left_is_low ? right.start : left.start);
    if (!low || !high)
        return false;
    bool is_signed = is_signed_order(predicate);
    if (is_order &&
        !scev_holds_on_entry(t->evolution, t->loop, is_signed ? LLVMIntSLE : LLVMIntULE, low, high))
        high = scev_greatest(t->evolution, low, high, is_signed);
    Scev *gap = widened(t, scev_subtract(t->evolution, high, low), false);
    vec_push(t->arena, limits, scev_divide(t->evolution, gap, llabs(left.step - right.step)));
    vec_each (limit, needed)
        vec_push(t->arena, limits, limit);
    return true;
}

/* From the hindmost byte of the one to the furthest of the other. If the other lies wholly behind,
 * that wraps around to a huge distance. */
Scev *iterations_apart(const Tracer *t, Progression address, unsigned bytes, Scev *other,
                       unsigned other_bytes) {
    Evolution *evolution = t->evolution;
    Scev *from = scev_as_integer(evolution, address.start), *to = scev_as_integer(evolution, other);
    Scev *distance =
        address.step > 0
            ? scev_add(evolution, scev_subtract(evolution, to, from), wide_int(t, other_bytes - 1))
            : scev_add(evolution, scev_subtract(evolution, from, to), wide_int(t, bytes - 1));
    Scev *taken = wide_int(t, bytes + other_bytes - 1);
    Scev *room = scev_subtract(evolution, scev_greatest(evolution, distance, taken, false), taken);
    return scev_divide(evolution, room, llabs(address.step));
}
