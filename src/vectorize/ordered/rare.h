/* What a split leaves to the original loop, in the hope that it seldom runs. */
#pragma once

#include "vectorize/ordered/body.h"

/* The ways to split a loop, in the order in which they are tried. */
typedef enum {
    WAY_STRANDS,
    WAY_WHOLE,      /* a queue or a batch: every iteration finishes */
    WAY_CUT_CALLS,  /* a skip, where the rare paths are the calls and the early exits */
    WAY_CUT_STORES, /* and all that is stored under a condition */
    WAY_COUNT
} Way;

/* Puts the blocks that a way leaves out in `cut`. False if there is nothing for a back or a rare
 * path to do. */
bool find_rare_blocks(const Body *whole, Way way, Map *cut);

bool has_rare_call(const Body *whole);

/* One whose place and condition only the earlier stores settle, as in keeping the best few. */
bool has_rare_store(const Body *whole);
