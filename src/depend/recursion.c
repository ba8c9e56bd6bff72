#include "depend/recursion.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/values.h"

enum { MAX_FUNCTIONS = 64 };

bool is_library_leaf(Analyses *analyses, LLVMValueRef call) {
    return ir_library_function(analyses, call) && !ir_calls_exactly(call, "qsort");
}

/* One that never returns hardly counts. */
static bool may_come_back(Analyses *analyses, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee)
        return !LLVMIsAInlineAsm(LLVMGetCalledValue(call));
    return !LLVMIsAIntrinsicInst(call) && !ir_calls(call, "_FortranA") &&
           !ir_has_attribute(callee, "norecurse") && !ir_has_attribute(callee, "noreturn") &&
           !is_library_leaf(analyses, call);
}

bool may_recurse(Analyses *analyses, LLVMValueRef function) {
    if (ir_has_attribute(function, "norecurse"))
        return false;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && may_come_back(analyses, inst))
                return true;
    return false;
}

bool calls_itself(Arena *arena, LLVMValueRef function) {
    ValueVec callers = {0};
    vec_push(arena, &callers, function);
    vec_each (caller, callers) {
        each_ir_block (block, caller) {
            each_ir_inst (inst, block) {
                LLVMValueRef callee = ir_callee(inst);
                if (callee == function)
                    return true;
                if (callee && !LLVMIsDeclaration(callee) && callers.count < MAX_FUNCTIONS)
                    vec_push_once(arena, &callers, callee);
            }
        }
    }
    return false;
}

bool is_called_in_recursion(Arena *arena, LLVMValueRef function) {
    ValueVec callees = {0};
    vec_push(arena, &callees, function);
    vec_each (callee, callees) {
        if (calls_itself(arena, callee))
            return true;
        each_ir_use (use, callee)
            if (ir_callee(LLVMGetUser(use)) == callee && callees.count < MAX_FUNCTIONS)
                vec_push_once(arena, &callees, ir_function_of(LLVMGetUser(use)));
    }
    return false;
}
