/* The types that the front end gives to accesses (TBAA), and what LLVM concludes from them. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

/* An access's tag, or null. It names the struct that the access goes through, or else the access's
 * own type; then its own type; then its offset. */
LLVMMetadataRef ir_type_tag(LLVMValueRef access);
void ir_set_type_tag(LLVMValueRef access, LLVMMetadataRef tag);

/* Whether two loads or stores, masked or not, might touch one byte in one iteration. */
bool accesses_may_alias(Analyses *analyses, LLVMValueRef first, LLVMValueRef second,
                        bool trusts_types);

LLVM_C_EXTERN_C_END
