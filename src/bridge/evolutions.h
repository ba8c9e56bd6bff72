/* Scalar evolutions apart from the one that LLVM's passes share. What is proved in one, or learned
 * of IR that later changes, reaches no other. */
#pragma once

#include "bridge/scev.h"

LLVM_C_EXTERN_C_BEGIN

/* It may be asked only while the function's other analyses are valid. */
Evolution *evolution_create(Analyses *analyses, LLVMValueRef function);
void evolution_dispose(Evolution *evolution);

LLVM_C_EXTERN_C_END
