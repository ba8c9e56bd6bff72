/* Drop a load that repeats the one which its condition has just made, so that the branch can become
 * a select, whose error has a bound.
 *
 *     if (x[i] > most) most = x[i];     =>     t = x[i]; if (t > most) most = t; */
#include "precision/import/import.h"

static bool is_pure(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) || LLVMIsACastInst(value) ||
           LLVMIsABinaryOperator(value) || LLVMIsAFCmpInst(value) ||
           (LLVMIsALoadInst(value) && !LLVMGetVolatile(value) && !LLVMIsAtomic(value)) ||
           is_one_of(callee_name(value), "weft.read.*");
}

/* Whether nothing from there to the end of its block writes memory. */
static bool is_fresh(LLVMValueRef instruction) {
    while (is_pure(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return LLVMIsABranchInst(instruction);
}

static bool repeats(LLVMValueRef again, LLVMValueRef first, LLVMBasicBlockRef test,
                    LLVMBasicBlockRef arm, unsigned depth) {
    if (again == first)
        return true;
    bool is_same = depth > 0 && LLVMIsAInstruction(first) && LLVMIsAInstruction(again) &&
                   is_pure(again) && LLVMGetInstructionParent(again) == arm &&
                   LLVMGetInstructionParent(first) == test && is_fresh(first) &&
                   LLVMGetInstructionOpcode(again) == LLVMGetInstructionOpcode(first) &&
                   !LLVMIsAFCmpInst(again) && LLVMTypeOf(again) == LLVMTypeOf(first) &&
                   LLVMGetNumOperands(again) == LLVMGetNumOperands(first) &&
                   (!LLVMIsAGetElementPtrInst(again) ||
                    LLVMGetGEPSourceElementType(again) == LLVMGetGEPSourceElementType(first));
    for (int i = 0; is_same && i < LLVMGetNumOperands(again); i++)
        is_same = repeats(LLVMGetOperand(again, (unsigned)i), LLVMGetOperand(first, (unsigned)i),
                          test, arm, depth - 1);
    return is_same;
}

static void erase_unused_start(LLVMValueRef last) {
    for (LLVMValueRef earlier; last; last = earlier) {
        earlier = LLVMGetPreviousInstruction(last);
        if (!LLVMGetFirstUse(last))
            LLVMInstructionEraseFromParent(last);
    }
}

static void drop_reload(LLVMBasicBlockRef arm, LLVMValueRef compare) {
    enum { MAX_DEPTH = 8 };
    LLVMBasicBlockRef test = LLVMGetInstructionParent(compare);
    for (LLVMValueRef at = LLVMGetFirstInstruction(arm); is_pure(at);
         at = LLVMGetNextInstruction(at)) {
        for (unsigned side = 0; LLVMIsALoadInst(at) && side < 2; side++) {
            if (repeats(at, LLVMGetOperand(compare, side), test, arm, MAX_DEPTH)) {
                LLVMReplaceAllUsesWith(at, LLVMGetOperand(compare, side));
                erase_unused_start(at);
                return;
            }
        }
    }
}

void drop_reloads(LLVMValueRef function) {
    each_ir_block (block, function) {
        LLVMValueRef branch = ir_only_user(LLVMBasicBlockAsValue(block));
        LLVMValueRef compare = branch && LLVMIsABranchInst(branch) && LLVMIsConditional(branch)
                                   ? LLVMIsAFCmpInst(LLVMGetCondition(branch))
                                   : NULL;
        if (compare && LLVMGetInstructionParent(compare) == LLVMGetInstructionParent(branch) &&
            LLVMGetInstructionParent(branch) != block)
            drop_reload(block, compare);
    }
}
