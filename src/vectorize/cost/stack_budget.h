/* How much stack a vector loop may take, for its lanes' private arrays and for compaction. */
#pragma once

#include "plan/plan.h"

/* How many lanes can have their own copies of a plan's private arrays, and what is left then. */
unsigned lanes_that_fit_stack(const Plan *plan);
int64_t spare_storage(const Plan *plan, int64_t lanes);

/* The same as the first, unless that fills no register of shorts. Then they may go on the shelf. */
unsigned lanes_with_private_arrays(const Plan *plan);
