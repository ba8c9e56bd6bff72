/* Making one function from another. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

/* Returns false, with nothing changed, if the callee cannot be inlined or the linker may replace
 * it. */
bool ir_inline_call(LLVMValueRef call);

/* Gives `function` the debug description of `original` under its own symbol, and returns a location
 * at its start; or null if the original has no description. */
LLVMMetadataRef ir_describe_as_copy(LLVMValueRef function, LLVMValueRef original);

/* A copy with no name, so that the module is as it was once the copy is deleted. The second has no
 * body. */
LLVMValueRef ir_scratch_copy(LLVMValueRef function);
LLVMValueRef ir_scratch_function(LLVMValueRef function);
void ir_discard_copy(Analyses *analyses, LLVMValueRef copy);

/* Keeps an unused function through optimization and linking. */
void ir_keep_symbol(LLVMValueRef function);

LLVM_C_EXTERN_C_END
