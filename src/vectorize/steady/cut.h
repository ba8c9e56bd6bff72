/* Run a loop in segments, in each of which its addresses move by constant steps. */
#pragma once

#include "depend/loops.h"

bool has_segments(Arena *arena, Analyses *analyses, IrLoop *loop);

/* Returns the header of the loop that runs one segment. `has_rival` says that LLVM would vectorize
 * the whole. The function's analyses are renewed, and its dead code is erased. */
LLVMBasicBlockRef cut_into_segments(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival);
