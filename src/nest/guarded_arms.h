#pragma once

#include "bridge/passes.h"

/* The first comes ahead of any change to the function, and the second after the last. */
void note_guarded_loads(Analyses *analyses, LLVMValueRef function);
void pin_guarded_loads(LLVMValueRef function);

/* Follows the clean-up. */
extern const IrPass pass_unpin_guarded_loads;
