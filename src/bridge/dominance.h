/* Dominators and post-dominators of blocks. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

bool ir_is_reachable(Analyses *analyses, LLVMBasicBlockRef block);
bool ir_dominates(Analyses *analyses, LLVMBasicBlockRef above, LLVMBasicBlockRef below);
bool ir_inst_dominates(Analyses *analyses, LLVMValueRef above, LLVMValueRef below); /* or is it */
bool ir_postdominates(Analyses *analyses, LLVMBasicBlockRef below, LLVMBasicBlockRef above);
LLVMBasicBlockRef ir_common_dominator(Analyses *analyses, LLVMBasicBlockRef a, LLVMBasicBlockRef b);

/* The last block on every path to `block`, and the first on every path from it; or null. */
LLVMBasicBlockRef ir_immediate_dominator(Analyses *analyses, LLVMBasicBlockRef block);
LLVMBasicBlockRef ir_post_dominator(Analyses *analyses, LLVMBasicBlockRef block);

LLVM_C_EXTERN_C_END
