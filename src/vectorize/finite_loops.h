#pragma once

#include "bridge/passes.h"

/* The first precedes the nest stage, and the second follows the vectorizer. */
extern const IrPass pass_finite_loops, pass_finite_loops_undone;

/* The same as the first. Returns whether it has found a counter. */
bool mark_finite_loops(LLVMValueRef function, Analyses *analyses);
