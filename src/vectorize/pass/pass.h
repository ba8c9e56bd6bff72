/* What a plan-to-plan pass is. options/passes.def lists them. */
#pragma once

#include "plan/builder.h"
#include "plan/flow.h"
#include "vectorize/analysis/cache.h"
#include "vectorize/analysis/shapes.h"
#include "vectorize/pass/request.h"

enum { PRIVATE_MARGIN = 64 }; /* bytes ahead of a private array that are free to use */

/* A plan may be for one phase of a compaction (compact/compact.h). */
typedef enum { PHASE_WHOLE, PHASE_START, PHASE_RESUME, PHASE_FINISH } PlanPhase;

typedef struct {
    const Request *request;
    bool has_partial_vectors; /* the plan is for a tail, where the last lanes may be off */
    PlanPhase phase;
    const struct Dependences *dependences; /* once they have been checked */
    const Map *exact_values;               /* likewise, from assume_no_wrapping */
} PassContext;

/* A pass, and its contract. The runner provides `needs` and checks the rest. */
typedef struct {
    PlanForm form;    /* the one that it takes */
    unsigned after;   /* the Milestones that the plan must have reached, */
    unsigned before;  /* those that it must not have, */
    unsigned reaches; /* and those that it has from here on, even if the pass does nothing */
    unsigned needs;   /* the PlanAnalysis bits that it reads, besides the flow */
    unsigned keeps;   /* those that it leaves fresh. Unless the shapes are, the plan is tidied */

    /* A pass sets one of these. Each returns whether it changed the plan, and may refuse it. */
    bool (*run)(Plan *plan, const PassContext *context);
    bool (*visit_inst)(Plan *plan, const PassContext *context, Inst *inst);
} Pass;

#define REQUIRED(symbol, ...) extern const Pass pass_##symbol;
#define OPTIONAL REQUIRED
#define ELSEWHERE(...)
#include "options/passes.def"
#undef REQUIRED
#undef OPTIONAL
#undef ELSEWHERE
