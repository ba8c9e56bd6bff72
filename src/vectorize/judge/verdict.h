/* All that the vectorizer found out about one loop. */
#pragma once

#include "vectorize/emit/stages/jam.h"
#include "vectorize/emit/stages/loop.h"
#include "vectorize/pass/pass.h"

/* What vectorizing one loop of a nest would give. */
typedef struct {
    double gain;          /* 1 if there is an obstacle */
    const char *obstacle; /* or null */
} LevelGain;

typedef struct {
    IrLoop *loop;
    Request request;
    Plan *plan; /* if refused, plan->refusal says why */

    const Speculation *speculation; /* or null */
    bool may_watch;                 /* legality/watches.h */
    const Dependences *dependences; /* null if it was refused before they were looked at */
    Trusted trusted;
    const Map *exact_values;
    const Plan *scalar_plan; /* the plan as it was then; its variants are made from this */

    double scalar_cost;      /* estimated cycles for each iteration */
    double light_cost;       /* the same, with short inner loops */
    Map inner_cycles;        /* its parts, as estimate_cycles gives them */
    CandidateVec candidates; /* the winner first */

    const Map *inner_gains; /* if it was compared with its inner loops: header to LevelGain */
    double inner_cost;      /* of an iteration, with the best of them vectorized instead */
    const Jam *jam;         /* a stage to go ahead of the winner's; or null */
} Verdict;
