/* What moves by a fixed step in each trip of an inner loop. */
#pragma once

#include "plan/flow.h"

/* The constant that each trip adds to `value`, which is 0 for one from before the loop. */
bool find_step(const Region *region, const Inst *value, int64_t *step);

/* The exit that every trip passes, and that compares `next` with a bound from before the loop. */
const Block *find_bound_test(const Region *region, const Inst *next);

/* A counter from 0 that is as wide as an offset. `counters` keeps those that were made. */
Inst *trips_so_far(Plan *plan, Map *counters, Region *region);
