/* An anchor gives back its operand, and takes no instruction. What uses it stays under the
 * conditions that the anchor is under, since LLVM runs none that the program would skip. */
#pragma once

#include "bridge/loops.h"

/* Two of one value may be merged, unless their numbers differ. */
LLVMValueRef build_anchor(LLVMBuilderRef builder, LLVMValueRef value, unsigned number);
bool is_anchor(LLVMValueRef value);

/* Puts one on a real scalar that an instruction uses, if there is such. */
void anchor_operand(LLVMBuilderRef builder, LLVMValueRef inst, unsigned number);

/* Does so for each division, root and conversion that a branch guards, in or inside some loops. */
typedef bool LoopTest(const IrLoop *loop);
void anchor_guarded_arithmetic(Analyses *analyses, LLVMValueRef function, LoopTest *is_wanted);

void promise_purity(LLVMValueRef call);
