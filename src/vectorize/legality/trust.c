#include "vectorize/legality/trust.h"

#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/flow.h"
#include "plan/import.h"
#include "vectorize/legality/source_order.h"

Trust read_trust(Plan *plan, const Request *request) {
    return (Trust){plan, request, read_source_order(plan->arena, request)};
}

static bool is_in_arm_before(const Block *block, const Block *join) {
    return join->predecessors.count > 1 && !is_header(join) && !dominates(block, join) &&
           dominates(join->dominator, block) && block->order < join->order;
}

static bool is_in_arm_after(const Block *block, const Block *branch) {
    for (unsigned i = 0; branch->condition && i < 2; i++)
        if (dominates(branch->successors[i], block) &&
            region_contains(branch->region, branch->successors[!i]) &&
            region_contains(branch->region, branch->successors[i]))
            return true;
    return false;
}

bool has_chosen_pointer(const Reference *reference) {
    LLVMValueRef object = reference->pointer ? underlying_object(reference->pointer) : NULL;
    return object && (LLVMIsASelectInst(object) || LLVMIsAPHINode(object));
}

/* Whether one lane can run `from` and then `to`, with no back edge between. */
static bool leads_to(const Plan *plan, const Block *from, const Block *to) {
    if (dominates(from, to))
        return true;
    Arena *arena = arena_new();
    bool *is_reached = NEW_ARRAY(arena, bool, plan->blocks.count);
    is_reached[from->order] = true;
    for (unsigned order = from->order; order < to->order; order++) {
        const Block *block = plan->blocks.items[order];
        for (unsigned i = 0; is_reached[order] && i < successor_count(block); i++)
            is_reached[block->successors[i]->order] = true;
    }
    bool leads = is_reached[to->order];
    arena_free(arena);
    return leads;
}

/* LLVM does not swap two accesses on one path if they may overlap. So where one comes after a
 * lexically later one, an inner loop has been rotated, peeled or unrolled, and it belongs to a
 * later round of that loop. Lanes go through those rounds together, as they would have before. */
static bool is_of_later_round(const Trust *trust, const Reference *first, const Reference *second,
                              Positions positions) {
    return positions.is_second_repeated &&
           leads_to(trust->plan, inst_of(first)->block, inst_of(second)->block);
}

/* An access merged from the arms of a branch may have had a part on either side of the other. */
bool is_in_source_order(const Trust *trust, const Reference *first, const Reference *second) {
    if (!trust->request->source_order || first == second)
        return true;
    Positions positions = source_positions(&trust->source_order, first->origin, second->origin);
    unsigned a = positions.first, b = positions.second;
    if (a && b)
        return a <= b || is_of_later_round(trust, first, second, positions);
    const Block *from = inst_of(first)->block, *to = inst_of(second)->block;
    /* If both were merged, the branch itself may be gone. */
    if (!a && !b && (from == to || has_chosen_pointer(first) || has_chosen_pointer(second)))
        return false;
    return !(!b && is_in_arm_before(from, to)) && !(!a && is_in_arm_after(to, from));
}

/* What LLVM hoists or sinks out of an inner loop is left with no group at all. */
static bool may_be_serial(const Trust *trust, const Reference *reference) {
    LLVMMetadataRef group = trust->request->serial_group;
    return group &&
           (is_in_access_group(reference->origin, group) || !ir_access_groups(reference->origin));
}

/* A directive says nothing of the counters that coverage and profiling add to its loop. */
static bool is_counter(const Reference *reference) {
    LLVMValueRef object = reference->pointer ? underlying_object(reference->pointer) : NULL;
    return object && LLVMIsAGlobalVariable(object) &&
           (string_after(ir_name(object), "__profc_") ||
            string_after(ir_name(object), "__llvm_gcov_ctr"));
}

bool is_promised(const Trust *trust, const Reference *first, const Reference *second) {
    if (is_counter(first) && is_counter(second))
        return false;
    if (may_be_serial(trust, first) && may_be_serial(trust, second))
        return false;
    /* Only a front end can say whether a local array was named in a `private` clause. */
    if (!trust->request->directive && first->base == second->base &&
        LLVMIsAAllocaInst(underlying_object(first->pointer)))
        return false;
    return is_vouched(trust->request) || trust->request->ignores_unproven;
}

/* Whether no two lanes have the same value, wherever in the body they are. */
static bool differs_by_lane(const Plan *plan, Scev *value) {
    enum { MAX_STEP = 1 << 20 }; /* so that MAX_LANES of them cannot wrap in 32 bits */
    int64_t step = induction_of(value, plan->loop).constant_step;
    return step != 0 && type_bits(plan, scev_type(value)) >= 32 && step > -MAX_STEP &&
           step < MAX_STEP;
}

/* The comparison by which at most one lane finds `condition` to be `outcome`, or null. */
static LLVMValueRef test_for_one_lane(const Plan *plan, LLVMValueRef condition, bool outcome,
                                      unsigned *budget) {
    if (!LLVMIsAInstruction(condition) || !spend(budget))
        return NULL;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    if (opcode == LLVMICmp) {
        LLVMValueRef a = LLVMGetOperand(condition, 0), b = LLVMGetOperand(condition, 1);
        bool is_equality = LLVMGetICmpPredicate(condition) == (outcome ? LLVMIntEQ : LLVMIntNE);
        LLVMValueRef moving = is_in_loop(plan, a) ? a : b, fixed = moving == a ? b : a;
        return is_equality && !is_in_loop(plan, fixed) &&
                       differs_by_lane(plan, scev_of(plan->evolution, moving))
                   ? condition
                   : NULL;
    }
    /* A true `a && b`, or a false `a || b`, says the same of both. */
    LLVMValueRef settled = LLVMConstInt(LLVMTypeOf(condition), !outcome, false);
    int other = opcode == LLVMSelect && !outcome ? 2 : 1;
    bool speaks_of_both = opcode == LLVMSelect ? LLVMGetOperand(condition, 3 - other) == settled
                                               : opcode == (outcome ? LLVMAnd : LLVMOr);
    if (!speaks_of_both)
        return NULL;
    return test_for_one_lane(plan, LLVMGetOperand(condition, 0), outcome, budget)
               ?: test_for_one_lane(plan, LLVMGetOperand(condition, other), outcome, budget);
}

/* The terminator that is the only way into a block, back edges aside; or null. */
static LLVMValueRef way_into(const Plan *plan, LLVMBasicBlockRef block) {
    LLVMValueRef way = NULL;
    each_ir_use (use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
        if (user && ir_dominates(plan->analyses, block, LLVMGetInstructionParent(user)))
            continue;
        if (way || !user)
            return NULL;
        way = user;
    }
    return way;
}

static LLVMValueRef guard_for_one_lane(const Plan *plan, const Reference *reference) {
    for (LLVMBasicBlockRef block = LLVMGetInstructionParent(reference->origin);
         block != ir_loop_header(plan->loop) && ir_loop_contains(plan->loop, block);
         block = ir_immediate_dominator(plan->analyses, block)) {
        LLVMValueRef branch = way_into(plan, block);
        branch = branch && LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? branch : NULL;
        LLVMValueRef test = branch ? test_for_one_lane(plan, LLVMGetCondition(branch),
                                                       LLVMGetSuccessor(branch, 0) == block,
                                                       &(unsigned){EXPRESSION_BUDGET})
                                   : NULL;
        if (test)
            return test;
    }
    return NULL;
}

bool are_in_one_iteration(const Trust *trust, const Reference *first, const Reference *second) {
    if (!is_vouched(trust->request) || first->base != second->base)
        return false;
    LLVMValueRef guard = guard_for_one_lane(trust->plan, first);
    return guard && guard == guard_for_one_lane(trust->plan, second);
}

bool always_runs(const Trust *trust, const Reference *reference) {
    const Block *block = inst_of(reference)->block;
    if (!dominates(block, block->region ? block->region->latch : trust->plan->exit))
        return false;
    /* An inner loop is entered under a test, which must be the same for all. */
    for (; !dominates(block, trust->plan->exit); block = block->dominator) {
        const Inst *condition = block->dominator->condition;
        bool is_skipped = !block->region || !dominates(block, block->region->latch);
        if (is_skipped && condition && condition->block)
            return false;
    }
    return true;
}

IrLoop *loop_just_left(const Trust *trust, const Reference *reference) {
    LLVMValueRef branch = way_into(trust->plan, LLVMGetInstructionParent(reference->origin));
    if (!is_vouched(trust->request) || !branch)
        return reference->loop;
    IrLoop *left = ir_loop_of_block(trust->plan->analyses, LLVMGetInstructionParent(branch));
    return left && ir_loop_contains(reference->loop, ir_loop_header(left)) ? left : reference->loop;
}
