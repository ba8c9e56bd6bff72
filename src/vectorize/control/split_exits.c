/* Take the uniform half of a loop's exit test out of the masks.
 *
 *     branch k < limit && z < 4, stay, leave     =>     branch k < limit, next, leave
 *                                                 next: branch z < 4, stay, leave
 *
 * LLVM merges the two tests, which makes the whole condition vary. Apart, the first is a scalar
 * compare, and the values that leave with it are blended once, after the loop. */
#include "plan/match.h"
#include "vectorize/analysis/unset.h"
#include "vectorize/passes.h"

static bool split_exit(Plan *plan, Block *block) {
    Logic test = has_divergent_branch(block) ? as_logic(block->condition) : (Logic){0};
    if (!test.second || is_uniform(test.first) == is_uniform(test.second) ||
        (is_uniform(test.second) && may_be_unset(test.second)))
        return false;
    bool is_conjunction = test.kind == CONJUNCTION, is_first_uniform = is_uniform(test.first);
    /* The side that either half can decide on its own. */
    Block *exit = block->successors[is_conjunction];
    if (region_contains(block->region, exit))
        return false;

    /* It may be poison where the other half used to decide first. */
    Builder b = builder_at_end(plan, block);
    Inst *uniform = build_inst(&b, OP_FREEZE, test.first->type,
                               is_first_uniform ? test.first : test.second, NULL, NULL);
    Block *rest = split_block(plan, block, NULL);
    rest->condition = is_first_uniform ? test.second : test.first;
    if (is_conjunction)
        block_branch(plan, block, uniform, rest, exit);
    else
        block_branch(plan, block, uniform, exit, rest);
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = false;
    for (unsigned i = 0, count = plan->blocks.count; i < count; i++)
        changed |= split_exit(plan, plan->blocks.items[i]);
    return changed;
}

const Pass pass_split_exits = {
    .form = FORM_SCALAR, .before = REREADS_MARKED, .needs = PLAN_SHAPES, .run = run};
