/* Values that a nest loads as it goes, but that Weft needs before it starts. */
#pragma once

#include "depend/nest.h"
#include "vectorize/legality/descriptors.h"

typedef struct {
    Evolution *evolution; /* of the loop as it is planned; LLVM's own never sees that */
    ValueVec held;        /* loads that were done ahead: no store may change what they read */
    LLVMValueRef holds;   /* an i1 that must be true as well; or null */
    TableVec tables;
    Map hoisted; /* each value of the loop that is then the same throughout, to its copy ahead */
} Speculation;

/* Returns whether it has made a plan that may yet win. */
typedef bool Planner(const Speculation *speculation, void *state);

/* Calls `planner` while the loop uses what was loaded ahead of it, and takes `strides` to be what
 * they are likely to be. Returns false, with no call, if there is nothing to assume.
 *
 * Either way the loop is as it was on return, down to the order of uses. The loads ahead of it wait
 * for such a plan to be emitted, and end with the arena if it is not. */
bool plan_speculatively(Arena *arena, Analyses *analyses, IrLoop *loop, StrideVec strides,
                        Planner *planner, void *state);
