/* An optimistic fixed point: ranges start empty and grow. One that keeps growing round a loop jumps
 * to the bounds of the next integer type, since those are all that matter in the end. A sum needs
 * no such guess if its loop has a limit to its trips. */
#include "vectorize/analysis/intervals.h"

#include "vectorize/analysis/trips.h"

enum { EXACT_SWEEPS = 4, MAX_SWEEPS = 24, MAX_STEPS_OF_A_SUM = 200 };

typedef struct {
    Plan *plan;
    Range *ranges; /* a private array has that of its elements */
    Range *fixed;  /* what LLVM knows of a value that the plan does not compute */
    bool knows_arrays;
    unsigned sweep;
    bool changed;
} Solver;

static bool is_tracked(const Plan *plan, LLVMTypeRef type) {
    return type_is_integer(type) && type_bits(plan, type) <= 64;
}

static Range range_at(const Solver *s, const Inst *inst, unsigned index) {
    return s->ranges[operand(inst, index)->id];
}

static Range range_from_llvm(const Plan *plan, const Inst *value) {
    int64_t constant;
    if (is_constant(value, &constant))
        return (Range){constant, constant};
    Range range = is_poison(value) ? NO_VALUE : range_of_integer(plan, value);
    Range all = signed_values(type_bits(plan, value->type));
    return is_within(range, all) ? range : all;
}

/* Empty if there is no limit. */
static Range back_edges_of(const Plan *plan, const Block *header) {
    IrLoop *loop = source_loop_of(plan, header);
    uint64_t most = loop ? back_edges_of_loop(plan->evolution, loop).limit : UINT64_MAX;
    return most <= INT64_MAX ? (Range){0, (int64_t)most} : NO_VALUE;
}

static const Inst *base_of(const Inst *access) {
    const Inst *base = operand(access, 0);
    while (base->op == OP_PTRADD || base->op == OP_FIRST_LANE)
        base = operand(base, 0);
    return base;
}

const Inst *private_array_of(const Inst *access) {
    return access->flags & OWN_MEMORY && base_of(access)->op == OP_PRIVATE ? base_of(access) : NULL;
}

bool can_trace_private_accesses(InstVec insts) {
    vec_each (inst, insts)
        if (is_access(inst) && inst->flags & OWN_MEMORY && base_of(inst)->op != OP_PRIVATE &&
            base_of(inst)->op != OP_BUFFER)
            return false;
    return true;
}

static bool find_gain(const Solver *s, const Inst *value, const Inst *start, unsigned *budget,
                      Range *gain);

static bool find_gain_of_loop(const Solver *s, const Inst *phi, unsigned *budget, Range *gain) {
    Range each, back_edges = back_edges_of(s->plan, phi->block);
    if (is_empty(back_edges) || !find_gain(s, value_from_latch(phi), phi, budget, &each))
        return false;
    *gain = hull(range_of_product(each, back_edges), (Range){0, 0});
    return true;
}

/* The range of `value - start`, if the one is made from the other by adding and choosing. */
static bool find_gain(const Solver *s, const Inst *value, const Inst *start, unsigned *budget,
                      Range *gain) {
    *gain = (Range){0, 0};
    if (value == start)
        return true;
    if (*budget == 0 || !value->block || !region_contains(start->block->region, value->block) ||
        (value->op == OP_PHI && value->block == start->block))
        return false;
    --*budget;
    Range own;
    for (unsigned side = 0; side < (value->op == OP_ADD ? 2 : value->op == OP_SUB); side++) {
        int64_t sign = value->op == OP_SUB ? -1 : 1;
        if (!find_gain(s, operand(value, side), start, budget, &own))
            continue;
        *gain = range_of_sum(own, range_of_product(range_at(s, value, !side), (Range){sign, sign}));
        return true;
    }
    if (value->op == OP_PHI && is_header(value->block)) {
        if (!find_gain(s, value_on_entry(value), start, budget, &own) ||
            !find_gain_of_loop(s, value, budget, gain))
            return false;
        *gain = range_of_sum(*gain, own);
        return true;
    }
    if (value->op != OP_SELECT && value->op != OP_PHI)
        return false;
    for (unsigned i = value->op == OP_SELECT; i < value->operands.count; i++) {
        if (!find_gain(s, operand(value, i), start, budget, &own))
            return false;
        *gain = hull(*gain, own);
    }
    return true;
}

static Range range_of_choice(const Solver *s, const Inst *choice) {
    Range all = NO_VALUE, gain;
    unsigned budget = MAX_STEPS_OF_A_SUM;
    if (choice->op == OP_PHI && is_header(choice->block) &&
        find_gain_of_loop(s, choice, &budget, &gain))
        return range_of_sum(s->ranges[value_on_entry(choice)->id], gain);
    for (unsigned i = choice->op == OP_SELECT; i < choice->operands.count; i++)
        all = hull(all, range_at(s, choice, i));
    return all;
}

static Range range_of_inst(const Solver *s, const Inst *inst) {
    Range range;
    if (inst->op == OP_PHI || inst->op == OP_SELECT)
        return range_of_choice(s, inst);
    if (inst->op == OP_LOAD && s->knows_arrays && private_array_of(inst))
        return s->ranges[private_array_of(inst)->id];
    if (inst->operands.count > 0 &&
        range_of_arithmetic(s->plan, inst, range_at(s, inst, 0),
                            range_at(s, inst, inst->operands.count > 1), &range))
        return range;
    return s->fixed[inst->id];
}

static Range rounded_outwards(Range range) {
    for (unsigned bits = 8;; bits *= 2) {
        if (range.least >= 0 && is_within(range, unsigned_values(bits - 1)))
            return unsigned_values(bits - 1);
        if (is_within(range, unsigned_values(bits)))
            return unsigned_values(bits);
        if (is_within(range, signed_values(bits)))
            return signed_values(bits);
    }
}

static void grow(Solver *s, const Inst *holder, Range more, Range limit) {
    Range *range = &s->ranges[holder->id];
    more = is_within(more, limit) ? more : limit;
    if (is_within(more, *range))
        return;
    bool closes_cycle =
        holder->op == OP_PRIVATE || (holder->op == OP_PHI && is_header(holder->block));
    more = hull(more, *range);
    more = closes_cycle && s->sweep >= EXACT_SWEEPS ? rounded_outwards(more) : more;
    *range = is_within(more, limit) && s->sweep < MAX_SWEEPS ? more : limit;
    s->changed = true;
}

static void visit(Solver *s, const Inst *inst) {
    if (inst->op == OP_STORE && private_array_of(inst))
        grow(s, private_array_of(inst), s->ranges[stored_value(inst)->id], signed_values(64));
    else if (is_tracked(s->plan, inst->type))
        grow(s, inst, range_of_inst(s, inst), signed_values(type_bits(s->plan, inst->type)));
}

static void start_range(Solver *s, const Inst *value) {
    bool is_integer = is_tracked(s->plan, value->type);
    bool is_leaf = !value->block || value->op == OP_LOAD || value->op == OP_INDUCTION;
    s->fixed[value->id] =
        is_integer && is_leaf ? range_from_llvm(s->plan, value) : signed_values(64);
    s->ranges[value->id] = is_integer && value->block ? NO_VALUE : s->fixed[value->id];
    /* Setting a bit-field reads a word that may never have been stored; any value will do. */
    if (value->op == OP_PRIVATE)
        s->ranges[value->id] = (Range){0, 0};
}

Range *find_ranges(Arena *arena, Plan *plan) {
    Solver s = {plan, NEW_ARRAY(arena, Range, plan->inst_count),
                NEW_ARRAY(arena, Range, plan->inst_count), .changed = true};
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts) {
        start_range(&s, inst);
        vec_each (value, inst->operands)
            if (!value->block)
                start_range(&s, value);
    }
    s.knows_arrays = can_trace_private_accesses(insts);
    for (; s.changed; s.sweep++) {
        s.changed = false;
        vec_each (inst, insts)
            visit(&s, inst);
    }
    return s.ranges;
}
