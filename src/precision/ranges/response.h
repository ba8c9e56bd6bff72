/* How the linear system x' = A x + B u responds, over all time. */
#pragma once

#include "precision/ranges/value.h"

typedef struct {
    unsigned order;
    double weights[MAX_STATES][MAX_TERMS]; /* A, and then B */
} System;

/* For each state, per unit of what is named. */
typedef struct {
    double peak[MAX_STATES][MAX_STATES]; /* of a state's first value */
    double gain[MAX_STATES]
               [MAX_TERMS]; /* of what each step adds to a state, and then of an input */
    double work;
} Response;

/* Sets, for each state, whether it forgets the past. With `on_intervals`, whether it seems to when
 * signs are ignored. */
void find_decay(const System *system, bool on_intervals, bool *decays);

/* Returns false if the system takes too long to settle. */
bool find_response(const System *system, Response *response);
