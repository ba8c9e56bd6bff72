/* The trip counts that a loop's costs are reckoned over. */
#pragma once

#include "plan/plan.h"
#include "vectorize/pass/request.h"

typedef struct {
    VEC(uint64_t) trips; /* all as likely; of iterations that vectors may run */
    double iterations;   /* in all of them */
} TripSamples;

TripSamples sample_trips(const Plan *plan, const Request *request);

/* Whether the loop around reads each of this one's lengths from memory, as for the rows of a sparse
 * matrix. Most of those are short, and no branch predictor knows how short. */
bool is_ragged(const Plan *plan);

/* Whether it is the front of a queue that is inside another loop, as one over neighbours is. */
bool is_short_round(const Plan *plan);
