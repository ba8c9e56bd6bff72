#include "search/ctype_calls.h"

#include "bridge/memory.h"
#include "depend/loops.h"

bool finds_ctype_table(LLVMValueRef inst) {
    return ir_calls(inst, "__ctype_") && !ir_reads_memory(inst) && !ir_has_side_effects(inst) &&
           LLVMGetNumArgOperands(inst) == 0;
}

bool is_ctype_table(LLVMValueRef value) {
    return LLVMIsALoadInst(value) && finds_ctype_table(pointer_of(value));
}

/* Clang marks such a call as only reading, unless the program may have a function of its own. */
unsigned ctype_bit(LLVMValueRef inst) {
    static const char *const names[] = {"isblank",       "iscntrl", "ispunct", "isalnum",
                                        [8] = "isupper", "islower", "isalpha", "isdigit",
                                        "isxdigit",      "isspace", "isprint", "isgraph"};
    if (!ir_calls(inst, "is") || ir_has_side_effects(inst) || LLVMGetNumArgOperands(inst) != 1)
        return 0;
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(inst));
    LLVMTypeRef word = LLVMInt32TypeInContext(ir_context(inst));
    if (!callee || !LLVMIsDeclaration(callee) || LLVMTypeOf(inst) != word ||
        LLVMTypeOf(LLVMGetOperand(inst, 0)) != word ||
        !strstr(LLVMGetTarget(LLVMGetGlobalParent(callee)), "linux-gnu"))
        return 0;
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
        if (names[bit] && strcmp(names[bit], ir_name(callee)) == 0)
            return 1U << bit;
    return 0;
}
