/* A loop that calls out when a position reaches its limit, as `push_back` does at the capacity. */
#pragma once

#include "depend/loops.h"

bool calls_when_full(Arena *arena, Analyses *analyses, IrLoop *loop);

/* Returns the header of the loop that runs while there is room. The function's analyses are
 * renewed, and its dead code is erased. */
LLVMBasicBlockRef run_while_room(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival);
