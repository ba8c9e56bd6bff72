/* An anchor gives back its operand, and takes no instruction. What uses it stays under the
 * conditions that the anchor is under, since LLVM runs none that the program would skip. */
#pragma once

#include <llvm-c/Core.h>

#include <stdbool.h>

/* Two of one value may be merged, unless their numbers differ. */
LLVMValueRef build_anchor(LLVMBuilderRef builder, LLVMValueRef value, unsigned number);
bool is_anchor(LLVMValueRef value);

void promise_purity(LLVMValueRef call);
