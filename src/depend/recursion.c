#include "depend/recursion.h"

#include "depend/values.h"
#include "support/map.h"

enum { MAX_CALLERS = 256 };

static bool has_indirect_call(LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) &&
                !LLVMIsAConstant(LLVMGetCalledValue(inst)))
                return true;
    return false;
}

bool may_recurse(Arena *arena, LLVMValueRef function) {
    if (ir_has_attribute(function, "norecurse"))
        return false;
    ValueVec callers = {0};
    Map seen = {0};
    vec_push(arena, &callers, function);
    vec_each (callee, callers) {
        each_ir_use (use, callee) {
            LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
            LLVMValueRef caller = user ? ir_function_of(user) : NULL;
            if (caller == function || callers.count > MAX_CALLERS)
                return true;
            if (!caller || map_get(&seen, caller))
                continue;
            map_put(arena, &seen, caller, caller);
            vec_push(arena, &callers, caller);
        }
    }
    return has_indirect_call(function);
}
