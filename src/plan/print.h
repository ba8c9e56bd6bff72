#pragma once

#include "plan/plan.h"

/* The plan as text, with each region's blocks nested inside it. The flow must be analyzed. */
void plan_print(const Plan *plan, Text *out);
