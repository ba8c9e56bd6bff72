#include "vectorize/choose/levels.h"

#include "plan/flow.h"
#include "vectorize/judge/judge.h"
#include "vectorize/math/math.h"

#include <math.h>

/* Where the estimate has to guess how many lanes are busy, or how much of the rest of the work a
 * scalar loop does while its calls run. */
static const double REQUIRED_GAIN_IF_GUESSED = 2;

static const double REQUIRED_GAIN_OF_SEARCH = 1.5; /* most are short, and only grow */

static const char TOO_LITTLE[] = "vector code would gain too little on this target";

static bool calls_for_each_lane(const Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (is_math_inst(plan, inst) && is_varying(inst) && !inst->forms)
                return true;
    return false;
}

static bool has_op(const Plan *plan, Op op) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == op)
                return true;
    return false;
}

/* Beside a sum in order, scalar code works out the next terms while it waits, and does better than
 * its estimate. */
double required_gain(const Plan *plan) {
    if (plan->search)
        return REQUIRED_GAIN_OF_SEARCH;
    bool is_guessed =
        plan->regions.count > 0
            ? has_divergent_loop(plan)
            : calls_for_each_lane(plan) || has_op(plan, OP_FOLD) || has_op(plan, OP_SEQUENCE);
    return is_guessed ? REQUIRED_GAIN_IF_GUESSED : REQUIRED_GAIN;
}

/* For an innermost loop, Weft's plan stands in for LLVM's too, which is seldom much better. */
static LevelGain gain_from(Arena *arena, const Verdict *verdict) {
    bool is_innermost = ir_loop_child_count(verdict->loop) == 0;
    if (is_innermost && has_op(verdict->plan, OP_FOLD))
        return (LevelGain){1, "its floating-point sum has to be added up in order"};
    if (is_refused(verdict->plan))
        return (LevelGain){1, arena_format(arena, "%s", verdict->plan->refusal.reason)};
    double gain = verdict->scalar_cost / verdict->candidates.items[0].cost;
    return is_innermost || gain >= required_gain(verdict->plan) ? (LevelGain){gain, NULL}
                                                                : (LevelGain){1, TOO_LITTLE};
}

double gain_of(Levels *levels, IrLoop *loop) {
    LevelGain *known = map_get(&levels->gains, ir_loop_header(loop));
    if (known)
        return known->gain;
    known = NEW(levels->arena, LevelGain);
    map_put(levels->arena, &levels->gains, ir_loop_header(loop), known);

    Arena *arena = arena_new();
    Verdict verdict = judge_loop(arena, levels->analyses, loop, read_request(loop));
    *known = gain_from(levels->arena, &verdict);
    arena_free(arena);
    return known->gain;
}

typedef struct {
    double scalar, best;
} Times;

/* The cycles that the loops inside `loop` take, for one iteration of the verdict's loop. */
static Times time_inner_loops(Levels *levels, const Verdict *verdict, IrLoop *loop) {
    Times total = {0, 0};
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++) {
        IrLoop *inner = ir_loop_child(loop, i);
        const LoopCycles *own = map_get(&verdict->inner_cycles, ir_loop_header(inner));
        Times nested = time_inner_loops(levels, verdict, inner);
        double scalar = nested.scalar + (own ? own->all : 0);
        total.scalar += scalar;
        total.best += fmin(scalar - nested.scalar + nested.best, scalar / gain_of(levels, inner));
    }
    return total;
}

double cost_with_inner_vectors(Levels *levels, const Verdict *verdict) {
    Times inner = time_inner_loops(levels, verdict, verdict->loop);
    return verdict->scalar_cost - inner.scalar + inner.best;
}

void compare_levels(Levels *levels, Verdict *verdict) {
    Plan *plan = verdict->plan;
    double cost = verdict->candidates.items[0].cost;
    if (verdict->scalar_cost < required_gain(plan) * cost) {
        refuse(plan, REFUSED_UNPROFITABLE, NULL, "%s", TOO_LITTLE);
        return;
    }
    double inner = verdict->inner_cost = cost_with_inner_vectors(levels, verdict);
    verdict->inner_gains = &levels->gains;
    if (inner < REQUIRED_GAIN * cost)
        refuse(plan, REFUSED_UNPROFITABLE, NULL,
               "vectorizing a loop inside it gains as much (an estimated %.1f times, against %.1f)",
               verdict->scalar_cost / inner, verdict->scalar_cost / cost);
}
