/* LLVM's vectorizers, run ahead of their time on a scratch copy of a function. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

/* No remark or warning of theirs reaches the user. */
void ir_rehearse_vectorizer(Analyses *analyses, LLVMValueRef copy, bool with_slp);

LLVM_C_EXTERN_C_END
