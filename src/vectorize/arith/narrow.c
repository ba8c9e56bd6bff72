/* Do in 32-bit lanes what LLVM widened to 64 bits for the sake of scalar addressing.
 *
 *     icmp eq i64 j, i     =>     icmp eq i32 (trunc j), (trunc i)
 *
 * This halves the registers, and gives masks the width of the data. It applies to compares and
 * conversions whose operands are known to fit, and to all that only feeds a truncation. */
#include "vectorize/arith/narrow.h"

#include "vectorize/analysis/counters.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/passes.h"

enum { MAX_DEPTH = 12 };

static const Range ANY_VALUE = {INT64_MIN, INT64_MAX};

static bool fits_signed(Range range) {
    return range.least >= INT32_MIN && range.greatest <= INT32_MAX;
}

static bool fits_unsigned(Range range) {
    return range.least >= 0 && range.greatest <= UINT32_MAX;
}

static Range range_of(const Plan *plan, const Inst *value, unsigned depth);

/* A counter that moves by one until it meets a bound stays between its start and that bound. With
 * another way out, it might never meet it. */
static Range range_of_counter(const Plan *plan, const Inst *phi, unsigned depth) {
    const Region *region = phi->block->region;
    const Inst *next = value_from_latch(phi);
    if (next->op != OP_ADD || operand(next, 0) != phi || !(next->flags & NO_SIGNED_WRAP) ||
        (!is_constant_equal(operand(next, 1), 1) && !is_constant_equal(operand(next, 1), -1)))
        return ANY_VALUE;
    const Block *test = find_bound_test(region, next);
    if (!test)
        return ANY_VALUE;

    const Inst *compare = test->condition, *bound = operand(compare, 1);
    bool stays_if_true = region_contains(region, test->successors[0]);
    Range start = range_of(plan, value_on_entry(phi), depth), end = range_of(plan, bound, depth);
    bool counts_up_to = compare->detail == LLVMIntSLT && stays_if_true &&
                        is_constant_equal(operand(next, 1), 1) && start.greatest < INT32_MAX;
    if (compare->detail != (stays_if_true ? LLVMIntNE : LLVMIntEQ) && !counts_up_to)
        return ANY_VALUE;
    int64_t step = is_constant_equal(operand(next, 1), 1) ? 1 : -1;
    if (!counts_up_to && !has_one_exit(plan, region) &&
        !starts_short_of(plan, region, value_on_entry(phi), bound, step, false))
        return ANY_VALUE;
    start.greatest += counts_up_to;
    return (Range){start.least < end.least ? start.least : end.least,
                   start.greatest > end.greatest ? start.greatest : end.greatest};
}

static Range range_of(const Plan *plan, const Inst *value, unsigned depth) {
    Scev *scev = value->op == OP_INVARIANT ? value->scev : NULL;
    if (value->op == OP_INPUT || value->is_original)
        scev = scev_of(plan->evolution, value->origin);
    Range range = ANY_VALUE;
    if (scev && scev_signed_range(plan->evolution, scev, &range.least, &range.greatest) &&
        fits_signed(range))
        return range;
    if (depth++ == MAX_DEPTH)
        return range;

    if (value->op == OP_ESCAPE)
        return range_of(plan, operand(value, 0), depth);
    if (value->op == OP_SEXT && type_bits(plan, operand(value, 0)->type) <= 32)
        return (Range){INT32_MIN, INT32_MAX};
    if (value->op == OP_ZEXT && type_bits(plan, operand(value, 0)->type) <= 32 &&
        !fits_unsigned(range))
        return (Range){0, UINT32_MAX};
    const Inst *phi = value->op == OP_ADD ? operand(value, 0) : value;
    if (phi->op != OP_PHI || !is_header(phi->block) ||
        (phi != value && value_from_latch(phi) != value))
        return range;
    Range counted = range_of_counter(plan, phi, depth);
    return fits_signed(counted) || fits_unsigned(counted) ? counted : range;
}

Range range_of_integer(const Plan *plan, const Inst *value) {
    return range_of(plan, value, 0);
}

Op extension_from_32_bits(const Plan *plan, const Inst *value) {
    Range range = type_bits(plan, value->type) == 64 ? range_of(plan, value, 0) : ANY_VALUE;
    return fits_signed(range) ? OP_SEXT : fits_unsigned(range) ? OP_ZEXT : OP_BITCAST;
}

typedef struct {
    Plan *plan;
    Map twins;      /* a wide value to its low 32 bits */
    Map stays_wide; /* values whose upper half is needed, so that a twin would be extra work */
} Narrower;

static bool commutes_with_truncation(const Inst *inst) {
    Op op = inst->op;
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_AND || op == OP_OR ||
           op == OP_XOR || op == OP_SELECT || op == OP_PHI || op == OP_ESCAPE;
}

static Inst *low_half(Narrower *narrower, Inst *value, unsigned depth) {
    Plan *plan = narrower->plan;
    LLVMTypeRef narrow = int_type(plan, 32);
    Inst *twin = map_get(&narrower->twins, value);
    if (twin)
        return twin;

    Builder b = value->block ? builder_after(plan, value) : builder_at_start(plan, plan->entry);
    bool goes_deeper = is_varying(value) && commutes_with_truncation(value) && depth < MAX_DEPTH &&
                       !map_get(&narrower->stays_wide, value);
    if (goes_deeper) {
        b = builder_before(plan, value);
        twin = build_copy(&b, value);
        twin->type = narrow;
        twin->flags = 0;
        twin->is_original = false;
    } else {
        twin = build_truncated(&b, value, narrow);
    }
    map_put(plan->arena, &narrower->twins, value, twin);
    for (unsigned i = value->op == OP_SELECT; goes_deeper && i < value->operands.count; i++)
        twin->operands.items[i] = low_half(narrower, operand(value, i), depth + 1);
    return twin;
}

static bool compares_signed_halves(const Plan *plan, const Inst *compare) {
    return fits_signed(range_of(plan, operand(compare, 0), 0)) &&
           fits_signed(range_of(plan, operand(compare, 1), 0));
}

static bool needs_only_low_half(const Plan *plan, const Inst *inst) {
    if (!is_varying(inst) || inst->operands.count == 0 ||
        operand(inst, 0)->type != int_type(plan, 64))
        return false;
    if (inst->op == OP_ICMP)
        return compares_signed_halves(plan, inst) ||
               (fits_unsigned(range_of(plan, operand(inst, 0), 0)) &&
                fits_unsigned(range_of(plan, operand(inst, 1), 0)));
    if (inst->op != OP_SITOFP && inst->op != OP_UITOFP)
        return inst->op == OP_TRUNC && type_bits(plan, inst->type) <= 32;
    Range range = range_of(plan, operand(inst, 0), 0);
    return fits_signed(range) && (inst->op == OP_SITOFP || range.least >= 0);
}

static void keep_operands_wide(Narrower *narrower, InstVec *pending, const Inst *user) {
    Plan *plan = narrower->plan;
    vec_each (value, user->operands) {
        if (value->type != int_type(plan, 64) || map_get(&narrower->stays_wide, value))
            continue;
        map_put(plan->arena, &narrower->stays_wide, value, value);
        if (commutes_with_truncation(value))
            vec_push(plan->arena, pending, value);
    }
}

static bool narrow(Narrower *narrower, Inst *inst) {
    if (inst->op == OP_SITOFP || inst->op == OP_UITOFP) {
        inst->op = OP_SITOFP;
    } else if (inst->op == OP_TRUNC && (!commutes_with_truncation(operand(inst, 0)) ||
                                        map_get(&narrower->stays_wide, operand(inst, 0)))) {
        return false;
    }
    inst->flags = 0;
    vec_each (wide, inst->operands)
        inst->operands.items[wide_index] = low_half(narrower, wide, 0);
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    Narrower narrower = {.plan = plan};
    InstVec insts = plan_list_insts(plan), narrowed = {0}, wide = {0};
    vec_each (inst, insts) {
        if (needs_only_low_half(plan, inst))
            vec_push(plan->arena, &narrowed, inst);
        else if (is_varying(inst) && !commutes_with_truncation(inst))
            keep_operands_wide(&narrower, &wide, inst);
    }
    vec_each (inst, wide)
        keep_operands_wide(&narrower, &wide, inst);
    /* Narrowing a loop's test hides the range of its counter, so this comes first. */
    vec_each (inst, narrowed)
        if (inst->op == OP_ICMP && inst->detail >= LLVMIntSGT &&
            !compares_signed_halves(plan, inst))
            inst->detail -= LLVMIntSGT - LLVMIntUGT;
    bool changed = false;
    vec_each (inst, narrowed)
        changed |= narrow(&narrower, inst);
    return changed;
}

const Pass pass_narrow = {
    .form = FORM_SCALAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
