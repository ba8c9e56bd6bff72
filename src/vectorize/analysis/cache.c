#include "vectorize/analysis/cache.h"

#include "plan/flow.h"
#include "vectorize/analysis/shapes.h"

static void analyze_flow(Plan *plan) {
    if (plan->form == FORM_SCALAR)
        plan_normalize_flow(plan);
    else
        plan_analyze_flow(plan);
}

/* Each rests only on those above it. */
static const struct {
    PlanAnalysis bit;
    unsigned rests_on;
    void (*run)(Plan *plan);
} analyses[] = {
    {PLAN_FLOW, 0, analyze_flow},
    {PLAN_SHAPES, PLAN_FLOW, analyze_shapes},
};

void plan_require(Plan *plan, unsigned wanted) {
    for (unsigned i = 0; i < COUNT_OF(analyses); i++) {
        if (!(wanted & analyses[i].bit & ~plan->fresh))
            continue;
        plan_require(plan, analyses[i].rests_on);
        analyses[i].run(plan);
        plan->fresh |= analyses[i].bit;
    }
}
