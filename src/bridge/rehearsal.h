/* LLVM's loop vectorizer, run ahead of its time on a scratch copy of a function. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

/* No remark or warning of it reaches the user. */
void ir_rehearse_vectorizer(Analyses *analyses, LLVMValueRef copy);

LLVM_C_EXTERN_C_END
