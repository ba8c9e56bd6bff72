/* The analyses that a plan keeps until it changes. */
#pragma once

#include "plan/plan.h"

/* The analyses visit each value once, and take for unknown what lies deeper than this. */
enum { MAX_EXPRESSION_DEPTH = 256 };

/* What has been worked out on demand. */
typedef struct Answers {
    Map forms;            /* affine.c, by value */
    Map trips;            /* trips.c, by loop */
    Map memory;           /* loads.c, by loop */
    struct Range *ranges; /* ranges.c, by id */
    unsigned range_count;
} Answers;

static inline Answers *answers_of(Plan *plan) {
    if (!plan->answers)
        plan->answers = NEW(plan->arena, Answers);
    return plan->answers;
}

/* Brings these PlanAnalysis bits up to date, with those that they rest on. */
void plan_require(Plan *plan, unsigned wanted);

/* Says that the plan has changed, and that only these are still up to date. */
static inline void plan_keep_only(Plan *plan, unsigned kept) {
    plan->fresh &= kept;
    plan->answers = NULL;
}
