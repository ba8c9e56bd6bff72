#pragma once

#include "plan/plan.h"

/* The bits in a lane of the widest data that a value is computed from, and so the narrowest lanes
 * that it can be had in for free: 8, 16, 32 or 64. */
unsigned width_of_data(const Plan *plan, const Inst *value);
