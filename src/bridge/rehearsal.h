/* LLVM's vectorizers, run ahead of their time on a scratch copy of a function. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

typedef enum { LOOP_VECTORIZER, SLP_VECTORIZER } Vectorizer;

/* No remark or warning of theirs reaches the user. */
void ir_rehearse(Vectorizer vectorizer, Analyses *analyses, LLVMValueRef copy);

LLVM_C_EXTERN_C_END
