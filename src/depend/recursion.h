#pragma once

#include "bridge/passes.h"

/* Whether a function may have many frames at once. Nothing tells where another file leads. */
bool may_recurse(Analyses *analyses, LLVMValueRef function);
