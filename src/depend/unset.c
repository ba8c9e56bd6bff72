#include "depend/unset.h"

#include "bridge/memory.h"
#include "depend/loops.h"

/* A phi here is the counter of a loop around the nest, as a rule. */
static bool has_early_load(LLVMValueRef value, unsigned *budget) {
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
        return false;
    if (LLVMIsALoadInst(value))
        return ir_can_speculate(value) && !LLVMIsAConstant(pointer_of(value));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!spend(budget) || has_early_load(LLVMGetOperand(value, i), budget))
            return true;
    return false;
}

bool may_be_loaded_early(LLVMValueRef value) {
    return has_early_load(value, &(unsigned){EXPRESSION_BUDGET});
}

static bool mentions_early_load(Scev *scev, unsigned *budget) {
    for (unsigned i = 0; i < scev_operand_count(scev); i++)
        if (!spend(budget) || mentions_early_load(scev_operand(scev, i), budget))
            return true;
    return scev_value(scev) && has_early_load(scev_value(scev), budget);
}

static bool is_same_value(LLVMValueRef a, LLVMValueRef b) {
    return a == b || (LLVMIsALoadInst(a) && LLVMIsALoadInst(b) && pointer_of(a) == pointer_of(b));
}

static bool is_computed(LLVMValueRef value) {
    return LLVMIsAInstruction(value) && !LLVMIsALoadInst(value) && !LLVMIsAPHINode(value);
}

static bool is_made_of(const IrLoop *loop, LLVMValueRef value, LLVMValueRef part,
                       unsigned *budget) {
    if (is_same_value(value, part))
        return true;
    bool is_counter = is_header_phi(loop, value);
    for (int i = 0; (is_counter || is_computed(value)) && i < LLVMGetNumOperands(value); i++) {
        bool is_step = is_counter && ir_loop_contains(loop, LLVMGetIncomingBlock(value, i));
        if (!is_step && spend(budget) && is_made_of(loop, LLVMGetOperand(value, i), part, budget))
            return true;
    }
    return false;
}

/* Whether some part of a value also decides when the loop ends. */
static bool bears_on_trips(const IrLoop *loop, LLVMValueRef value, unsigned *budget) {
    LLVMBasicBlockRef latch = ir_loop_latch(loop);
    LLVMValueRef end = latch ? LLVMGetBasicBlockTerminator(latch) : NULL;
    if (!end || !LLVMIsABranchInst(end) || !LLVMIsConditional(end) || LLVMIsAConstant(value))
        return false;
    if (is_made_of(loop, LLVMGetCondition(end), value, budget))
        return true;
    for (int i = 0; is_computed(value) && i < LLVMGetNumOperands(value); i++)
        if (spend(budget) && bears_on_trips(loop, LLVMGetOperand(value, i), budget))
            return true;
    return false;
}

/* Whether more than the usual test for an empty loop decides if its parent enters it. */
static bool is_optional(Analyses *analyses, const IrLoop *loop) {
    LLVMBasicBlockRef block = only_way_into(analyses, ir_loop_header(loop));
    LLVMBasicBlockRef latch = ir_loop_latch(ir_loop_parent(loop));
    while (block && latch && !ir_dominates(analyses, block, latch) &&
           !LLVMIsConditional(LLVMGetBasicBlockTerminator(block)))
        block = only_way_into(analyses, block);
    if (!block || !latch || !ir_dominates(analyses, block, latch))
        return true;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsConditional(branch))
        return false;
    return !LLVMIsAICmpInst(LLVMGetCondition(branch)) ||
           !bears_on_trips(loop, LLVMGetCondition(branch), &(unsigned){EXPRESSION_BUDGET});
}

bool is_optional_within(Analyses *analyses, const IrLoop *loop, const IrLoop *nest) {
    while (loop != nest && !is_optional(analyses, loop))
        loop = ir_loop_parent(loop);
    return loop != nest;
}

bool may_have_unset_trips(Analyses *analyses, IrLoop *loop, const IrLoop *nest) {
    if (!is_optional_within(analyses, loop, nest))
        return false;
    Scev *count = scev_back_edge_count(evolution_of(analyses, ir_loop_function(loop)), loop);
    return count && mentions_early_load(count, &(unsigned){EXPRESSION_BUDGET});
}
