/* All that the vectorizer found out about one loop, and how the user is told. */
#pragma once

#include "vectorize/emit/jam.h"
#include "vectorize/emit/loop.h"
#include "vectorize/passes.h"

/* What vectorizing an inner loop instead would give. */
typedef struct {
    double gain;          /* 1 if there is an obstacle */
    const char *obstacle; /* or null */
} Rival;

typedef struct {
    IrLoop *loop;
    Request request;
    Plan *plan;                     /* if refused, plan->refusal says why */
    const Dependences *dependences; /* null if it was refused before they were looked at */
    Trusted trusted;
    const Map *exact_values;
    double scalar_cost;       /* estimated cycles for each iteration */
    double light_cost;        /* the same, with short inner loops */
    Map inner_cycles;         /* its parts, as estimate_cycles gives them */
    Speculation *speculation; /* or null */
    CandidateVec candidates;  /* the winner first */
    const Map *rivals;        /* if it has won a contest: each inner loop's header to its Rival */
    double rival_cost;        /* of an iteration, with the best of them vectorized instead */
    const Jam *jam;           /* a stage to go ahead of the winner's; or null */
} Verdict;

/* Plans a loop. LLVM's IR is as it was again once the verdict's speculation has been ended. */
Verdict judge_loop(Arena *arena, Analyses *analyses, IrLoop *loop, Request request);

/* The same in two steps. The first is cheap, and tells what kind of loop it is. */
Verdict prepare_loop(Arena *arena, Analyses *analyses, IrLoop *loop, Request request);
Verdict judge_prepared_loop(Verdict prepared);

/* Another plan for a loop that has been judged, or null. */
Plan *plan_again(const Verdict *verdict, PlanPhase phase, bool has_partial_vectors);

/* `is_final` is false if LLVM's own vectorizer may yet take the loop. */
void explain_refusal(const Verdict *verdict, bool is_final);

/* Called once the vector loops exist, while the original loop still does too. */
void explain_success(const Verdict *verdict, const Emission *emission);
