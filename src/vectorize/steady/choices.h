/* Loads whose address is one of a few steady ones, as a condition decides. */
#pragma once

#include "depend/loops.h"

bool has_chosen_address(Arena *arena, Analyses *analyses, IrLoop *loop);

/* Gives each of those addresses a load of its own. The function's analyses are renewed, and its
 * dead code is erased. */
void split_chosen_loads(Arena *arena, Analyses *analyses, IrLoop *loop);
