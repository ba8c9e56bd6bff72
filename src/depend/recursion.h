#pragma once

#include "support/arena.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Whether a function may have many frames at once, as far as its module shows. */
bool may_recurse(Arena *arena, LLVMValueRef function);
