/* Run the passes over a plan, and hold each to its contract. */
#pragma once

#include "vectorize/pass/pass.h"

/* These run the two halves of the pipeline; dependences are checked in between. Each returns
 * false if the plan is refused, as it is if accesses end up out of an order that those rely on. */
bool plan_prepare(Plan *plan, const PassContext *context);
bool plan_vectorize(Plan *plan, const PassContext *context);

/* One pass alone, for its tests. */
bool run_pass_named(Plan *plan, const PassContext *context, const char *name);
