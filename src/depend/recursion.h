#pragma once

#include "bridge/passes.h"
#include "support/arena.h"

/* Whether a function may have many frames at once. Nothing tells where another file leads. */
bool may_recurse(Analyses *analyses, LLVMValueRef function);

/* Whether its own file shows that it does. */
bool calls_itself(Arena *arena, LLVMValueRef function);
