/* Move under a guard the work whose outcome is known when the guard skips.
 *
 *     if (any m) { u = ... }                    if (any m) { u = ...
 *     t = phi u, FAR                     =>       n = select (u < nearest), u, nearest }
 *     n = select (t < nearest), t, nearest      n = phi n, nearest
 *
 * A helper that returns a sentinel for a miss is nearly always followed by such a test. */
#include "plan/match.h"
#include "vectorize/pass/pass.h"

#include <math.h>

enum { IS_EQUAL = 1, IS_GREATER = 2, IS_LESS = 4, IS_UNORDERED = 8 }; /* bits of a predicate */
enum { MAX_EXAMINED = 64 };

/* A guard, and the block where the paths through and around it meet. */
typedef struct {
    Plan *plan;
    Block *guard, *arm_end, *join;
} Diamond;

static bool is_joined(const Diamond *d, const Inst *value) {
    return value->op == OP_PHI && value->block == d->join;
}

static Inst *arriving_from(const Diamond *d, Inst *value, const Block *from) {
    return is_joined(d, value) ? operand(value, predecessor_index(d->join, from)) : value;
}

static bool is_real_constant(const Inst *value, double *number) {
    LLVMBool is_rounded = true;
    if (value->op == OP_INPUT && LLVMIsAConstantFP(value->origin))
        *number = LLVMConstRealGetDouble(value->origin, &is_rounded);
    return !is_rounded;
}

static unsigned mirrored(unsigned relations) {
    return (relations & (IS_EQUAL | IS_UNORDERED)) | (relations & IS_LESS ? IS_GREATER : 0) |
           (relations & IS_GREATER ? IS_LESS : 0);
}

/* How a loop's value can compare with its first, if it only gives way to what beats it. */
static unsigned relations_to_start(const Inst *phi) {
    const Inst *next = value_from_latch(phi);
    const Inst *beats = next->op == OP_SELECT && operand(next, 2) == phi ? operand(next, 0) : NULL;
    if (!beats || beats->op != OP_FCMP || beats->detail & IS_UNORDERED)
        return ~0U;
    if (operand(beats, 0) == operand(next, 1) && operand(beats, 1) == phi)
        return (unsigned)beats->detail | IS_EQUAL;
    if (operand(beats, 1) == operand(next, 1) && operand(beats, 0) == phi)
        return mirrored((unsigned)beats->detail) | IS_EQUAL;
    return ~0U;
}

/* How `value` can compare with `number`. */
static unsigned relations_to(const Inst *value, double number) {
    double known;
    bool is_carried = value->op == OP_PHI && is_header(value->block);
    if (!is_real_constant(is_carried ? value_on_entry(value) : value, &known) || isnan(known) ||
        isnan(number))
        return ~0U;
    unsigned start = known < number ? IS_LESS : known > number ? IS_GREATER : IS_EQUAL;
    unsigned drift = is_carried ? relations_to_start(value) : IS_EQUAL;
    return start == IS_EQUAL ? drift : drift & ~(start | IS_EQUAL) ? ~0U : start;
}

static Inst *fold_comparison(Plan *plan, const Inst *compare) {
    double number;
    unsigned possible = ~0U;
    if (is_real_constant(operand(compare, 1), &number))
        possible = relations_to(operand(compare, 0), number);
    else if (is_real_constant(operand(compare, 0), &number))
        possible = mirrored(relations_to(operand(compare, 1), number));
    unsigned holding = possible & (unsigned)compare->detail;
    return holding == 0 || holding == possible ? plan_bool(plan, holding != 0) : NULL;
}

/* With no lane in one arm of a branch, the other arm has all that came to it. */
static Inst *when_skipped(const Diamond *d, Inst *value) {
    const Inst *empty = d->guard->mask;
    value = arriving_from(d, value, d->guard);
    if (value == empty)
        return plan_bool(d->plan, false);
    if (!type_is_bool(value->type))
        return value;
    Logic taken = as_logic(empty), other = as_logic(value);
    if (taken.kind != CONJUNCTION || other.kind != CONJUNCTION || taken.first != other.first)
        return value;
    bool are_opposite =
        is_negation_of(taken.second, other.second) || is_negation_of(other.second, taken.second);
    return are_opposite ? other.first : value;
}

static Inst *outcome_when_skipped(const Diamond *d, const Inst *inst) {
    Inst trial = *inst;
    trial.operands = (InstVec){0};
    vec_each (value, inst->operands)
        vec_push(d->plan->arena, &trial.operands, when_skipped(d, inst_current(value)));
    const Region *region = d->guard->region;
    if (inst->op == OP_ANY && region && operand(&trial, 0) == region->header->mask)
        return plan_bool(d->plan, true);
    return inst->op == OP_FCMP ? fold_comparison(d->plan, &trial) : fold(d->plan, &trial);
}

static bool is_harmless(const Inst *inst) {
    return op_is(inst->op, PURE) && !op_is(inst->op, DIVIDES);
}

/* Scalar work that the join does first may as well be done ahead of the guard. */
static bool make_available(const Diamond *d, Inst *value) {
    if (value->block != d->join)
        return true;
    if (!is_harmless(value) || is_varying(value))
        return false;
    for (unsigned i = 0; i < value->operands.count; i++)
        if (operand(value, i)->block == d->join)
            return false;
    inst_remove(value);
    inst_insert(d->guard, NULL, value);
    return true;
}

static bool sink(const Diamond *d, Inst *inst) {
    bool uses_join = false;
    for (unsigned i = 0; is_harmless(inst) && i < inst->operands.count; i++)
        uses_join |= is_joined(d, operand(inst, i));
    Inst *skipped = uses_join ? outcome_when_skipped(d, inst) : NULL;
    for (unsigned i = 0; skipped && i < inst->operands.count; i++)
        if (!is_joined(d, operand(inst, i)) && !make_available(d, operand(inst, i)))
            return false;
    if (!skipped)
        return false;

    Builder b = builder_at_end(d->plan, d->arm_end);
    Inst *sunk = build_copy(&b, inst), *phi = build_phi(d->plan, d->join, inst->type);
    vec_each (value, sunk->operands)
        sunk->operands.items[value_index] = arriving_from(d, value, d->arm_end);
    vec_each (from, d->join->predecessors)
        vec_push(d->plan->arena, &phi->operands, from == d->guard ? skipped : sunk);
    phi->shape = inst->shape;
    inst_replace(inst, phi);
    return true;
}

static bool sink_under(Plan *plan, Block *guard) {
    Block *join = guard->successors[1];
    if (!guard->is_guard || !join || join->predecessors.count != 2 || join->dominator != guard ||
        join->region != guard->region)
        return false;
    Diamond d = {plan, guard, join->predecessors.items[!predecessor_index(join, guard)], join};
    if (d.arm_end->condition)
        return false;

    bool changed = false;
    unsigned examined = 0;
    each_inst (inst, join)
        if (examined++ < MAX_EXAMINED)
            changed |= sink(&d, inst);
    each_phi (phi, join) {
        Inst **skipped = &phi->operands.items[predecessor_index(join, guard)];
        changed |= when_skipped(&d, phi) != inst_current(*skipped);
        *skipped = when_skipped(&d, phi);
    }
    return changed;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = false;
    vec_each (block, plan->blocks)
        changed |= sink_under(plan, block);
    return changed;
}

const Pass pass_sink = {.form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
