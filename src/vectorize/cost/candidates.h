/* The ways to run a loop's iterations with a plan, and what they cost. */
#pragma once

#include "vectorize/cost/cost.h"
#include "vectorize/cost/trip_samples.h"
#include "vectorize/legality/dependence.h"

typedef enum {
    STAGE_WHOLE,       /* runs while a whole vector of iterations is left */
    STAGE_OVERLAPPING, /* moves its last vector back over iterations that are done already */
    STAGE_MASKED,      /* switches off the lanes past the end */
} StageKind;

/* The phases of a compaction (compact/compact.h), which take the place of a stage's plan. */
typedef struct {
    Plan *start, *resume, *finish;
    unsigned chunk;            /* iterations */
    unsigned period, patience; /* as their operations say */
    const Inst *back_edges;    /* of the inner loop, at most; null if that differs by iteration */
} Compaction;

/* One vector loop. */
typedef struct {
    StageKind kind;
    Layout layout;
    Plan *plan;
    const Compaction *compaction; /* or null */
} Stage;

enum { MAX_STAGES = 2 };

typedef struct Occupancy Occupancy;

/* When the stages run at all (entry.h). */
typedef struct {
    unsigned least_trips;
    unsigned least_light_trips; /* unless the inner loop is known to be long */
    Scev *inner_back_edges;     /* which tells that; or null */
    bool tests_traps;
    Occupancy *occupancy; /* of the first stage, or null */
} Entry;

/* Stages run one after another, and the scalar loop takes whatever they leave. */
typedef struct {
    Stage stages[MAX_STAGES];
    unsigned stage_count;
    double cost; /* estimated cycles for each iteration of the original loop */
    double rank; /* the same, with a charge for its code; the lowest wins */
    Entry entry; /* of the winner only */
} Candidate;

typedef VEC(Candidate) CandidateVec;

typedef struct {
    const Request *request;
    const Dependences *dependences;
    Plan *whole, *masked; /* the second may be null */
    double scalar_cost;
    TripSamples samples;
    bool is_ragged;
} Choices;

/* With no masked plan yet. */
Choices choices_of(const Request *request, const Dependences *dependences, Plan *whole,
                   double scalar_cost);

/* The best candidate for each layout of the first stage, cheapest first. */
CandidateVec rank_candidates(const Choices *choices);

/* The vector loops that LLVM would make instead, the widest first. */
typedef struct {
    unsigned lanes;
    double cycles;    /* for one trip */
    bool has_vectors; /* otherwise it only interleaves iterations */
} RivalStage;

typedef struct {
    RivalStage stages[MAX_STAGES];
    unsigned stage_count;
    bool is_unknown; /* it has vector loops that cannot be priced */
} Rival;

/* As a candidate's cost, over the same trip counts. */
double cost_of_rival(const Choices *choices, const Rival *rival);
