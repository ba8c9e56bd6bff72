#include "vectorize/contest.h"

#include "bridge/ir.h"
#include "plan/flow.h"
#include "vectorize/file_options.h"

#include <math.h>

/* Each level of a nest is planned apart, so only the innermost few are. */
enum { MAX_LEVELS = 4 };

/* The estimate may be wrong, and more so where it has to guess how many lanes are busy. */
static const double REQUIRED_GAIN = 1.25, REQUIRED_GAIN_IF_DIVERGENT = 2;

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

static double required_gain(const Plan *plan) {
    vec_each (region, plan->regions)
        if (region->header->heads_divergent_loop)
            return REQUIRED_GAIN_IF_DIVERGENT;
    return REQUIRED_GAIN;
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
static double gain_of(Contest *contest, IrLoop *loop) {
    double *gain = map_get(&contest->gains, ir_loop_header(loop));
    if (gain)
        return *gain;
    gain = NEW(contest->arena, double);
    map_put(contest->arena, &contest->gains, ir_loop_header(loop), gain);

    Arena *arena = arena_new();
    Verdict verdict = judge_loop(arena, contest->analyses, loop, read_request(loop));
    bool is_innermost = ir_loop_child_count(loop) == 0;
    *gain = 1;
    if (!is_refused(verdict.plan) && !(is_innermost && has_ordered_sum(verdict.plan)))
        *gain = verdict.scalar_cost / verdict.candidates.items[0].cost;
    if (!is_innermost && *gain < required_gain(verdict.plan))
        *gain = 1;
    arena_free(arena);
    return *gain;
}

typedef struct {
    double scalar, best;
} Times;

/* The cycles that the loops inside `loop` take, for one iteration of the verdict's loop. */
static Times time_inner_loops(Contest *contest, const Verdict *verdict, IrLoop *loop) {
    Times total = {0, 0};
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++) {
        IrLoop *inner = ir_loop_child(loop, i);
        const double *own = map_get(&verdict->inner_cycles, ir_loop_header(inner));
        Times nested = time_inner_loops(contest, verdict, inner);
        double scalar = nested.scalar + (own ? *own : 0);
        total.scalar += scalar;
        total.best += fmin(scalar - nested.scalar + nested.best, scalar / gain_of(contest, inner));
    }
    return total;
}

void hold_contest(Contest *contest, Verdict *verdict) {
    Plan *plan = verdict->plan;
    /* With a forced lane count, every loop that can be vectorized is. */
    if (is_refused(plan) || verdict->request.options.vector_lanes > 1)
        return;
    double cost = verdict->candidates.items[0].cost;
    if (verdict->scalar_cost < required_gain(plan) * cost) {
        refuse(plan, REFUSED_UNPROFITABLE, NULL,
               "vector code would gain too little on this target");
        return;
    }
    Times inner = time_inner_loops(contest, verdict, verdict->loop);
    double rival = verdict->scalar_cost - inner.scalar + inner.best;
    if (rival < REQUIRED_GAIN * cost)
        refuse(plan, REFUSED_UNPROFITABLE, NULL,
               "vectorizing a loop inside it gains as much (an estimated %.1f times, against %.1f)",
               verdict->scalar_cost / rival, verdict->scalar_cost / cost);
}
