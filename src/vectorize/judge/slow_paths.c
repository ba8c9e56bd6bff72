/* A call that stays scalar takes as long beside vectors as without them. If it is common, little is
 * lost or gained, so the choice should rest on the case that it is rare. */
#include "vectorize/judge/slow_paths.h"

#include "vectorize/math/math.h"

static const double CHANCE_OF_SLOW_PATH = 0.01;

static bool has_scalar_call(const Plan *plan, const Request *request, const Block *block) {
    each_inst (inst, block) {
        const MathFunction *function =
            is_math_inst(plan, inst) ? math_function(plan, inst->origin) : NULL;
        if (function ? !is_exact_function(function) && !may_approximate(request, inst)
                     : inst->op == OP_CALL)
            return block->predecessors.count == 1;
    }
    return false;
}

void guess_slow_paths(Plan *plan, const Request *request) {
    if (is_directed(request) || plan->regions.count > 0)
        return;
    vec_each (block, plan->blocks) {
        if (!block->condition || block->is_weighted)
            continue;
        bool is_first_slow = has_scalar_call(plan, request, block->successors[0]);
        if (is_first_slow != has_scalar_call(plan, request, block->successors[1]))
            block->probability = is_first_slow ? CHANCE_OF_SLOW_PATH : 1 - CHANCE_OF_SLOW_PATH;
    }
}
