/* A short recurrence that feeds much other work.
 *
 *     phase += step; out[i] = sin(phase)      =>      phases = sequence step; out = sin(phases)
 *
 * Its steps run lane after lane in scalars, in their own order, and all else in vectors. */
#include "options/skipped_passes.h"
#include "vectorize/analysis/work.h"
#include "vectorize/carried/carried.h"
#include "vectorize/cost/prices.h"
#include "vectorize/math/math.h"

#include <math.h>

enum { MAX_STEPS = 12, LEAST_WORK_FOR_CYCLE = 4 };

typedef struct {
    const Chain *chain;
    Sequence *sequence;
    Model model;
    InstVec inputs;
    Map stand_ins;
    double *ready; /* by a stand-in's id: cycles from the start of the iteration */
} Reader;

/* Lanes past the last iteration take steps too, on any values. */
static bool is_harmless(const Plan *plan, const Inst *step) {
    int64_t divisor;
    if (op_is(step->op, DIVIDES))
        return is_constant(operand(step, 1), &divisor) && divisor > 0;
    return op_is(step->op, PURE) && (op_table[step->op].opcode || step->op == OP_INTRINSIC) &&
           !is_math_inst(plan, step);
}

static Inst *add_stand_in(Reader *r, const Inst *value) {
    Arena *arena = r->chain->plan->arena;
    Inst *stand_in = NEW(arena, Inst);
    *stand_in = (Inst){.op = value->op,
                       .id = r->sequence->value_count++,
                       .type = value->type,
                       .shape.kind = SHAPE_UNIFORM,
                       .detail = value->detail};
    map_put(arena, &r->stand_ins, value, stand_in);
    return stand_in;
}

/* Null if the way to `value` is no sequence. */
static Inst *read_step(Reader *r, Inst *value, unsigned depth) {
    Plan *plan = r->chain->plan;
    Sequence *sequence = r->sequence;
    if (map_get(&r->stand_ins, value))
        return map_get(&r->stand_ins, value);
    if (!is_in_chain(r->chain, value)) {
        vec_push(plan->arena, &r->inputs, value);
        vec_push(plan->arena, &sequence->inputs, add_stand_in(r, value));
        return vec_last(sequence->inputs);
    }
    if (depth == MAX_STEPS || sequence->steps.count >= MAX_STEPS || !is_harmless(plan, value))
        return NULL;
    Inst *step = add_stand_in(r, value);
    vec_each (part, value->operands) {
        vec_push(plan->arena, &step->operands, read_step(r, part, depth + 1));
        if (!vec_last(step->operands))
            return NULL;
    }
    vec_push(plan->arena, &sequence->steps, step);
    double start = 0;
    vec_each (part, step->operands)
        start = fmax(start, r->ready[part->id]);
    sequence->cycles = r->ready[step->id] = start + price_of(&r->model, value).latency;
    sequence->has_floats |= type_is_float(value->type);
    return step;
}

/* A value that only leaves the loop is better served as a reduction, or by a split. */
static bool feeds_other_work(const Reader *r) {
    vec_each (member, r->chain->members)
        if (!map_get(&r->stand_ins, member) && !is_result(r->chain, member))
            return true;
    return false;
}

/* This spares most loops with a recurrence from being planned in vain. */
static bool has_enough_work(const Plan *plan, double cycles) {
    unsigned work = 0;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (block->region || inst->op == OP_CALL || is_math_inst(plan, inst))
                return true;
            bool is_slow = inst->op == OP_FDIV || is_intrinsic(inst, "llvm.sqrt");
            work += is_slow ? 2 * SLOW_WORK
                            : op_is(inst->op, BINARY | CAST) || inst->op == OP_INTRINSIC;
        }
    }
    return work > LEAST_WORK_FOR_CYCLE * cycles;
}

/* As with a scan, what is left is a recurrence. */
bool make_sequence(Chain *chain) {
    Plan *plan = chain->plan;
    Inst *end = operand(chain->carry, 0);
    if (!chain->start || end == chain->start || !is_in_chain(chain, end) ||
        is_directed(chain->request) || is_skipped(&chain->request->options, "sequences") ||
        plan->searched.count > 0 || plan->search || !runs_once_per_iteration(plan, end->block))
        return false;
    Reader r = {chain, NEW(plan->arena, Sequence),
                .model = {plan, {1, 1}, .scratch = plan->arena, .users = chain->users},
                .ready = NEW_ARRAY(plan->arena, double, plan->inst_count)};
    add_stand_in(&r, chain->start);
    if (!read_step(&r, end, 0) || !feeds_other_work(&r) ||
        !has_enough_work(plan, r.sequence->cycles))
        return false;
    Builder b = builder_after(plan, end);
    Inst *sequence = build_inst(&b, OP_SEQUENCE, end->type, NULL, NULL, NULL);
    sequence->operands = r.inputs;
    sequence->detail = chain->index;
    sequence->sequence = r.sequence;
    inst_replace(end, sequence);
    return true;
}
