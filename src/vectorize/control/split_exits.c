/* Take the uniform half of a loop's exit test out of the masks.
 *
 *     branch k < limit && z < 4, stay, leave     =>     branch k < limit, next, leave
 *                                                 next: branch z < 4, stay, leave
 *
 * LLVM merges the two tests, which makes the whole condition vary. Apart, the first is a scalar
 * compare, and the values that leave with it are blended once, after the loop. */
#include "vectorize/analysis/unset.h"
#include "vectorize/passes.h"

typedef struct {
    Inst *uniform, *varying;
    bool is_conjunction;
} Halves;

static bool find_halves(Inst *condition, Halves *halves) {
    Inst *first, *second;
    if (condition->op == OP_AND || condition->op == OP_OR) {
        halves->is_conjunction = condition->op == OP_AND;
        second = operand(condition, 1);
    } else if (condition->op == OP_SELECT && is_constant_equal(operand(condition, 2), 0)) {
        halves->is_conjunction = true;
        second = operand(condition, 1);
    } else if (condition->op == OP_SELECT && is_constant_equal(operand(condition, 1), -1)) {
        halves->is_conjunction = false;
        second = operand(condition, 2);
    } else {
        return false;
    }
    first = operand(condition, 0);
    halves->uniform = is_uniform(first) ? first : second;
    halves->varying = is_uniform(first) ? second : first;
    return is_uniform(first) != is_uniform(second) && (is_uniform(first) || !may_be_unset(second));
}

static bool split_exit(Plan *plan, Block *block) {
    Halves halves;
    if (!has_divergent_branch(block) || !find_halves(block->condition, &halves))
        return false;
    /* The side that either half can decide on its own. */
    Block *exit = block->successors[halves.is_conjunction];
    if (region_contains(block->region, exit))
        return false;

    /* It may be poison where the other half used to decide first. */
    Builder b = builder_at_end(plan, block);
    Inst *uniform = build_inst(&b, OP_FREEZE, halves.uniform->type, halves.uniform, NULL, NULL);
    Block *rest = split_block(plan, block, NULL);
    rest->condition = halves.varying;
    if (halves.is_conjunction)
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
