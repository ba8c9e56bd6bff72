/* Whether any floating-point exception traps, asked as the code runs. */
#pragma once

#include <llvm-c/Core.h>

/* An i1 that is true if none does. `slot` is stack space for an i32. */
LLVMValueRef build_are_traps_off(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef slot);
