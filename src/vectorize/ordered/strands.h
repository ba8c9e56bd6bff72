#pragma once

#include "vectorize/ordered/split.h"

/* Sorts the effects of a body into strands that share no counter. False unless there are several.
 */
bool find_strands(Split *split);

/* Gives each arm its own copy of the stores that LLVM has merged in `split->merged`. The function's
 * analyses are stale afterwards. */
void unmerge_stores(const Split *split);
