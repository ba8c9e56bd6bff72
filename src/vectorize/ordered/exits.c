#include "vectorize/ordered/exits.h"

#include "bridge/rewrite.h"
#include "vectorize/ordered/effects.h"

static const double MOST_FOR_RARE = 0.1; /* where a profile or the source gives a branch's chance */

static void hold_inputs(Split *split, LLVMValueRef value) {
    Slice inputs = {.roles = &split->roles, .is_given = hold_if_fixed, .owner = split};
    need_value(&inputs, value);
}

static bool stops_short_of(Split *split, const Node *node) {
    const Body *body = &split->body;
    LLVMValueRef branch = branch_of(node);
    if (!LLVMIsABranchInst(branch) || node->is_inner)
        return false;
    bool stays = node_of_block(body, LLVMGetSuccessor(branch, 0));
    bool is_exit = !ir_loop_contains(body->plan->loop, LLVMGetSuccessor(branch, stays));
    LLVMValueRef condition = LLVMGetCondition(branch);
    if (!is_exit)
        return false;
    if (!follows_inductions(&split->roles, condition) ||
        !ir_dominates(body->plan->analyses, node->block, body->nodes.items[body->latch].block))
        return find_limits(&split->roles, condition, stays, &split->limits);
    /* Where the loop may end otherwise, LLVM does not trust a pointer to meet its end exactly. */
    if (LLVMIsAICmpInst(condition) && is_equality(LLVMGetICmpPredicate(condition)) &&
        !scev_exit_count(body->plan->evolution, body->plan->loop, node->block) &&
        find_limits(&split->roles, condition, stays, &split->limits))
        return true;
    hold_inputs(split, condition);
    vec_push(body->plan->arena, &split->counted_exits, branch);
    return true;
}

static bool only_runs_out_of_memory(const Body *body, const Node *node) {
    LLVMValueRef branch = branch_of(node);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (!node_of_block(body, LLVMGetSuccessor(branch, i)) &&
            !is_out_of_memory(body->plan, branch, LLVMGetSuccessor(branch, i)))
            return false;
    return true;
}

static bool may_be_rare(const Body *body, const Node *node) {
    LLVMValueRef branch = branch_of(node);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (!node_of_block(body, LLVMGetSuccessor(branch, i)) &&
            ir_successor_probability(branch, i) > MOST_FOR_RARE)
            return false;
    return !node->is_inner;
}

bool sort_exits(Split *split) {
    const Body *body = &split->body;
    for (unsigned i = 0; i < body->nodes.count; i++) {
        const Node *node = &body->nodes.items[i];
        if (!node->is_left || stops_short_of(split, node))
            continue;
        if (split->kind == SPLIT_SKIP ? !may_be_rare(body, node)
                                      : !only_runs_out_of_memory(body, node))
            return false;
        split->hits |= only(i);
    }
    vec_each (limit, split->limits)
        need_value(&split->held, limit.bound);
    return split->kind == SPLIT_SKIP || !is_unbounded(split);
}

bool has_firm_count(const Split *split) {
    const Plan *plan = split->body.plan;
    vec_each (branch, split->counted_exits)
        if (!scev_exit_count(plan->evolution, plan->loop, LLVMGetInstructionParent(branch)))
            return false;
    return split->counted_exits.count > 0;
}

bool has_early_exit(const Split *split) {
    vec_each (node, split->body.nodes) {
        if (!(split->hits & only(node_index)))
            continue;
        LLVMValueRef branch = branch_of(&node);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (!ir_loop_contains(split->body.plan->loop, LLVMGetSuccessor(branch, i)))
                return true;
    }
    return false;
}
