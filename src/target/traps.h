/* Which instructions raise floating-point exceptions, and whether those trap as the code runs. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

bool may_trap_on_scalars(LLVMValueRef inst);
bool may_trap_on_vectors(LLVMValueRef inst);

/* An i1 that is true if none does. `slot` is stack space for an i32. */
LLVMValueRef build_are_traps_off(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef slot);
