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

/* Null if the loop is not of that kind. It changes nothing, and holds no more than `plan` does. */
Split *divide_loop(Plan *plan, Way way);

/* A plan with no blocks, which is all that a Split needs. */
Plan *plan_new_for(Arena *arena, Analyses *analyses, IrLoop *loop);
