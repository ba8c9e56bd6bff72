#pragma once

#include "depend/loops.h"

bool is_sincos(Analyses *analyses, LLVMValueRef inst);

/* Rewrites a loop's calls for good. Returns whether there were any. */
bool split_sincos(Arena *arena, Analyses *analyses, IrLoop *loop);
