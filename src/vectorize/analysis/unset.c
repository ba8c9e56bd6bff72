#include "vectorize/analysis/unset.h"

#include "plan/flow.h"
#include "vectorize/analysis/cache.h"

/* A phi here is the counter of a loop around the nest, as a rule. */
static bool is_loaded_before(LLVMValueRef value, unsigned *budget) {
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
        return false;
    if (LLVMIsALoadInst(value) || *budget == 0)
        return true;
    --*budget;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (is_loaded_before(LLVMGetOperand(value, i), budget))
            return true;
    return false;
}

static bool is_loaded(const Inst *value, unsigned *budget) {
    if (value->op == OP_INPUT)
        return is_loaded_before(value->origin, budget);
    if (value->op == OP_LOAD || *budget == 0)
        return true;
    --*budget;
    if (value->op == OP_PHI && is_header(value->block))
        return is_loaded(value_on_entry(value), budget);
    for (unsigned i = 0; i < value->operands.count; i++)
        if (is_loaded(operand(value, i), budget))
            return true;
    return false;
}

bool may_be_unset(const Inst *value) {
    return is_loaded(value, &(unsigned){MAX_EXPRESSION_DEPTH});
}
