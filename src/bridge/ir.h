/* Conveniences over LLVM-C that every pass wants. */
#pragma once

#include <llvm-c/Core.h>

/* These read the next element only after the body has run, so the body must not erase this one. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define each_function(function, module)                                                            \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                           \
         function = LLVMGetNextFunction(function))
#define each_ir_block(block, function)                                                             \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                        \
         block = LLVMGetNextBasicBlock(block))
#define each_ir_inst(inst, block)                                                                  \
    for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst;                                 \
         inst = LLVMGetNextInstruction(inst))
// NOLINTEND(bugprone-macro-parentheses)

static inline const char *ir_name(LLVMValueRef value) {
    size_t length;
    return LLVMGetValueName2(value, &length);
}
