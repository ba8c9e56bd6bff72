#pragma once

#include "bridge/passes.h"
#include "support/arena.h"

/* A call of a library function that LLVM knows, and that calls nothing of the program's. */
bool is_library_leaf(Analyses *analyses, LLVMValueRef call);

/* Whether a function may have many frames at once. Nothing tells where another file leads. */
bool may_recurse(Analyses *analyses, LLVMValueRef function);

/* Whether its own file shows that it does. */
bool calls_itself(Arena *arena, LLVMValueRef function);

/* Whether one that does calls it, directly or not. */
bool is_called_in_recursion(Arena *arena, LLVMValueRef function);
