/* The analyses that a plan keeps until it changes. */
#pragma once

#include "plan/plan.h"

/* Brings these PlanAnalysis bits up to date, with those that they rest on. */
void plan_require(Plan *plan, unsigned wanted);

/* Says that the plan has changed, and that only these are still up to date. */
static inline void plan_keep_only(Plan *plan, unsigned kept) {
    plan->fresh &= kept;
}

/* Brings a linear plan up to date after blocks of it have been copied (plan/copy.h). */
void settle_copies(Plan *plan);
