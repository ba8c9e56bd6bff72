#pragma once

#include "bridge/passes.h"

/* Keeps LLVM from hoisting what may trap out of the loops whose helpers were inlined, unless they
 * are sure to compute it; and from taking a division out of its branch there. */
void anchor_invariants(LLVMValueRef function, Analyses *analyses);
