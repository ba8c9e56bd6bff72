/* The edges that leave a body: those that the rounds can stop short of, and the others. */
#pragma once

#include "vectorize/ordered/split.h"

/* Fills in the counted exits and the limits, and counts all other exits as hits. False if this kind
 * of split cannot do with those. */
bool sort_exits(Split *split);

/* These two come after that. An early exit is a hit that leaves the loop. */
bool has_firm_count(const Split *split);
bool has_early_exit(const Split *split);
