#include "vectorize/choose/contest.h"

#include "bridge/ir.h"
#include "plan/flow.h"
#include "target/function_options.h"

#include <math.h>

/* Each level of a nest is planned apart, so only the innermost few are. */
enum { MAX_LEVELS = 4 };

/* The estimate may be wrong, and more so where it has to guess how many lanes are busy. */
static const double REQUIRED_GAIN = 1.25, REQUIRED_GAIN_IF_DIVERGENT = 2;

static const char TOO_LITTLE[] = "vector code would gain too little on this target";

/* A pragma anywhere in the nest has settled which loop the user wants vectorized, or not. */
static bool is_open_nest(IrLoop *loop, unsigned levels) {
    Request request = read_request(loop);
    if (levels == 0 || request.is_forbidden || is_directed(&request))
        return false;
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        if (!is_open_nest(ir_loop_child(loop, i), levels - 1))
            return false;
    return true;
}

bool may_take_unasked(IrLoop *loop) {
    static const char *const wants_small_code[] = {"optsize", "minsize", "cold"};
    LLVMValueRef function = LLVMGetBasicBlockParent(ir_loop_header(loop));
    for (unsigned i = 0; i < COUNT_OF(wants_small_code); i++)
        if (ir_has_attribute(function, wants_small_code[i]))
            return false;
    return options_of(function).vectorize_unasked && is_open_nest(loop, MAX_LEVELS);
}

double required_gain(const Plan *plan) {
    return has_divergent_loop(plan) ? REQUIRED_GAIN_IF_DIVERGENT : REQUIRED_GAIN;
}

/* LLVM keeps a floating-point sum in order only by leaving the loop alone. */
static bool has_ordered_sum(const Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_FOLD)
                return true;
    return false;
}

/* For an innermost loop, Weft's plan stands in for the one that LLVM will make. */
static Rival rival_of(Arena *arena, const Verdict *verdict) {
    bool is_innermost = ir_loop_child_count(verdict->loop) == 0;
    if (is_innermost && has_ordered_sum(verdict->plan))
        return (Rival){1, "its floating-point sum has to be added up in order"};
    if (is_refused(verdict->plan))
        return (Rival){1, arena_format(arena, "%s", verdict->plan->refusal.reason)};
    double gain = verdict->scalar_cost / verdict->candidates.items[0].cost;
    return is_innermost || gain >= required_gain(verdict->plan) ? (Rival){gain, NULL}
                                                                : (Rival){1, TOO_LITTLE};
}

double gain_of(Contest *contest, IrLoop *loop) {
    Rival *rival = map_get(&contest->rivals, ir_loop_header(loop));
    if (rival)
        return rival->gain;
    rival = NEW(contest->arena, Rival);
    map_put(contest->arena, &contest->rivals, ir_loop_header(loop), rival);

    Arena *arena = arena_new();
    Verdict verdict = judge_loop(arena, contest->analyses, loop, read_request(loop));
    *rival = rival_of(contest->arena, &verdict);
    contest->has_stale_evolution |= verdict.speculation != NULL;
    speculation_end(verdict.speculation);
    arena_free(arena);
    return rival->gain;
}

typedef struct {
    double scalar, best;
} Times;

/* The cycles that the loops inside `loop` take, for one iteration of the verdict's loop. */
static Times time_inner_loops(Contest *contest, const Verdict *verdict, IrLoop *loop) {
    Times total = {0, 0};
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++) {
        IrLoop *inner = ir_loop_child(loop, i);
        const LoopCycles *own = map_get(&verdict->inner_cycles, ir_loop_header(inner));
        Times nested = time_inner_loops(contest, verdict, inner);
        double scalar = nested.scalar + (own ? own->all : 0);
        total.scalar += scalar;
        total.best += fmin(scalar - nested.scalar + nested.best, scalar / gain_of(contest, inner));
    }
    return total;
}

double cost_of_rival(Contest *contest, const Verdict *verdict) {
    Times inner = time_inner_loops(contest, verdict, verdict->loop);
    return verdict->scalar_cost - inner.scalar + inner.best;
}

void hold_contest(Contest *contest, Verdict *verdict) {
    Plan *plan = verdict->plan;
    /* With a forced lane count, every loop that can be vectorized is. */
    if (is_refused(plan) || verdict->request.options.vector_lanes > 1)
        return;
    double cost = verdict->candidates.items[0].cost;
    if (verdict->scalar_cost < required_gain(plan) * cost) {
        refuse(plan, REFUSED_UNPROFITABLE, NULL, "%s", TOO_LITTLE);
        return;
    }
    double rival = verdict->rival_cost = cost_of_rival(contest, verdict);
    verdict->rivals = &contest->rivals;
    if (rival < REQUIRED_GAIN * cost)
        refuse(plan, REFUSED_UNPROFITABLE, NULL,
               "vectorizing a loop inside it gains as much (an estimated %.1f times, against %.1f)",
               verdict->scalar_cost / rival, verdict->scalar_cost / cost);
    else
        consider_jam(contest, verdict);
}

void end_contest(Contest *contest, const Verdict *verdict) {
    speculation_end(verdict->speculation);
    speculation_end(verdict->jam ? verdict->jam->speculation : NULL);
    if (verdict->speculation || contest->has_stale_evolution)
        evolution_discard(contest->analyses, verdict->plan->function);
    contest->has_stale_evolution = false;
}
