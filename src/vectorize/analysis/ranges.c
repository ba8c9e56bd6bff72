/* An optimistic fixed point: ranges start empty and grow. One that keeps growing round a loop jumps
 * to the bounds of the next integer type, since those are all that matter in the end. A sum needs
 * no such guess if its loop has a limit to its trips. */
#include "vectorize/analysis/ranges.h"

#include "vectorize/analysis/cache.h"
#include "vectorize/analysis/trips.h"

enum { EXACT_SWEEPS = 4, MAX_SWEEPS = 24 };

typedef struct {
    Plan *plan;
    Range *ranges; /* a private array has that of its elements */
    Range *limits; /* what LLVM knows, or else the type's */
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

/* Once lanes share one path, what the plan computes may also stand for lanes that have left. */
static Range range_from_llvm(const Plan *plan, const Inst *value) {
    Range all = signed_values(type_bits(plan, value->type)), known;
    if (is_poison(value))
        return NO_VALUE;
    if (is_constant(value, &known.least))
        return (Range){known.least, known.least};
    bool is_leaf = !value->block || value->op == OP_LOAD || value->op == OP_INDUCTION;
    Scev *scev = is_leaf || plan->form == FORM_SCALAR ? evolution_of_value(plan, value) : NULL;
    return scev && scev_signed_range(plan->evolution, scev, &known.least, &known.greatest) &&
                   is_within(known, all)
               ? known
               : all;
}

static Range common_part(Range a, Range b) {
    Range both = {a.least > b.least ? a.least : b.least,
                  a.greatest < b.greatest ? a.greatest : b.greatest};
    return is_empty(both) ? NO_VALUE : both;
}

/* A counter that cannot wrap stays between its start and its bound, if it is sure to meet that. */
static Range range_of_counter(const Solver *s, const Inst *value) {
    Plan *plan = s->plan;
    const Region *loop = plan->form == FORM_SCALAR ? value->block->region : NULL;
    if (!loop || (value->op != OP_PHI && value->op != OP_ADD))
        return signed_values(64);
    vec_each (exit, trips_of(plan, loop)->exits) {
        if (!exit.counter || exit.tested != value_from_latch(exit.counter) ||
            (value != exit.counter && value != exit.tested) ||
            !(exit.tested->flags & NO_SIGNED_WRAP))
            continue;
        Range start = s->ranges[value_on_entry(exit.counter)->id], end = s->ranges[exit.bound->id];
        if (exit.stays == LLVMIntSLT || exit.stays == LLVMIntSGT)
            return hull(hull(start, end), range_of_sum(start, (Range){exit.step, exit.step}));
        if (exit.stays == LLVMIntNE &&
            (trips_of(plan, loop)->exact || starts_short_of_bound(plan, &exit)))
            return hull(start, end);
    }
    return signed_values(64);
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
    uint64_t most = trips_of(s->plan, phi->block->region)->most_back_edges;
    Range each;
    if (most > INT64_MAX || !find_gain(s, value_from_latch(phi), phi, budget, &each))
        return false;
    *gain = range_of_product(each, (Range){0, (int64_t)most});
    *gain = hull(*gain, (Range){0, 0});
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
    unsigned budget = MAX_EXPRESSION_DEPTH;
    if (choice->op == OP_PHI && is_header(choice->block) &&
        find_gain_of_loop(s, choice, &budget, &gain))
        return range_of_sum(s->ranges[value_on_entry(choice)->id], gain);
    for (unsigned i = choice->op == OP_SELECT; i < choice->operands.count; i++)
        all = hull(all, range_at(s, choice, i));
    return all;
}

static Range range_of_inst(const Solver *s, const Inst *inst) {
    Range range;
    if (inst->op == OP_PHI || inst->op == OP_SELECT || inst->op == OP_ESCAPE)
        return range_of_choice(s, inst);
    if (inst->op == OP_LOAD && s->knows_arrays && private_array_of(inst))
        return s->ranges[private_array_of(inst)->id];
    if (inst->operands.count > 0 &&
        range_of_arithmetic(s->plan, inst, range_at(s, inst, 0),
                            range_at(s, inst, inst->operands.count > 1), &range))
        return range;
    return s->limits[inst->id];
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
    if (is_within(common_part(more, limit), *range))
        return;
    bool closes_cycle =
        holder->op == OP_PRIVATE || (holder->op == OP_PHI && is_header(holder->block));
    more = hull(more, *range);
    more = closes_cycle && s->sweep >= EXACT_SWEEPS ? rounded_outwards(more) : more;
    *range = s->sweep < MAX_SWEEPS ? hull(common_part(more, limit), *range) : s->limits[holder->id];
    s->changed = true;
}

static void visit(Solver *s, const Inst *inst) {
    if (inst->op == OP_STORE && private_array_of(inst)) {
        grow(s, private_array_of(inst), s->ranges[stored_value(inst)->id], signed_values(64));
    } else if (is_tracked(s->plan, inst->type)) {
        Range range = range_of_inst(s, inst), all = signed_values(type_bits(s->plan, inst->type));
        grow(s, inst, is_within(range, all) ? range : all,
             common_part(s->limits[inst->id], range_of_counter(s, inst)));
    }
}

static void start_range(Solver *s, const Inst *value) {
    bool is_integer = is_tracked(s->plan, value->type);
    s->limits[value->id] = is_integer ? range_from_llvm(s->plan, value) : signed_values(64);
    s->ranges[value->id] = is_integer && value->block ? NO_VALUE : s->limits[value->id];
    /* Setting a bit-field reads a word that may never have been stored; any value will do. */
    if (value->op == OP_PRIVATE)
        s->ranges[value->id] = (Range){0, 0};
}

static void find_ranges(Plan *plan) {
    Arena *scratch = arena_new();
    Solver s = {plan, NEW_ARRAY(plan->arena, Range, plan->inst_count),
                NEW_ARRAY(scratch, Range, plan->inst_count), .changed = true};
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
    answers_of(plan)->ranges = s.ranges;
    answers_of(plan)->range_count = plan->inst_count;
    arena_free(scratch);
}

Range range_of_integer(Plan *plan, const Inst *value) {
    bool is_integer = is_tracked(plan, value->type);
    if (is_integer && !value->block)
        return range_from_llvm(plan, value);
    if (!answers_of(plan)->ranges)
        find_ranges(plan);
    if (value->id < answers_of(plan)->range_count)
        return answers_of(plan)->ranges[value->id];
    return signed_values(is_integer ? type_bits(plan, value->type) : 64);
}

Op extension_from(Plan *plan, const Inst *value, unsigned bits) {
    Range range = range_of_integer(plan, value);
    if (is_within(range, signed_values(bits)))
        return OP_SEXT;
    return is_within(range, unsigned_values(bits)) ? OP_ZEXT : OP_COUNT;
}
