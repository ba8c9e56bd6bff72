#pragma once

#include "vectorize/ordered/split.h"

/* The ways to split a loop, in the order in which they are tried. */
typedef enum {
    WAY_STRANDS,
    WAY_WHOLE,      /* a queue or a batch: every iteration finishes */
    WAY_CUT_CALLS,  /* a skip, where the rare paths are the calls and the early exits */
    WAY_CUT_STORES, /* and all that is stored under a condition */
    WAY_COUNT
} Way;

/* Null if no way can suit the loop. */
const Body *read_whole_body(Arena *arena, Analyses *analyses, IrLoop *loop);

/* Null if `whole` is, or if the loop is not of that kind. Neither of these changes anything. */
Split *divide_loop(const Body *whole, Way way);
