#pragma once

#include "vectorize/cost/layout.h"

/* The cycles spent in a loop's own blocks: in one run of the plan, and in one trip. */
typedef struct {
    double all, trip;
    double overlapped_trip; /* if it is short enough to run beside its neighbours */
} LoopCycles;

/* Estimated cycles for one run of a plan: of a vector plan in a layout, or of a scalar one. If
 * asked, it maps the LLVM header of the loop, and of each inside it, to their LoopCycles. */
double estimate_cycles(Plan *plan, Layout layout, Map *inner_cycles);

/* How much of a vector plan's work is gathering, inside loops that leave lanes idle. */
double share_of_gathers(Plan *plan, Layout layout);

/* As estimate_cycles, if each inner loop of unknown length ends almost at once. */
double estimate_light_cycles(Plan *plan, Layout layout);
