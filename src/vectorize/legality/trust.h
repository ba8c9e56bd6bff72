/* Which pairs of references a directive vouches for. */
#pragma once

#include "vectorize/legality/dependence.h"

typedef struct {
    Plan *plan;
    const Request *request;
    Map source_order;
} Trust;

static inline const Inst *inst_of(const Reference *reference) {
    return reference->owner;
}

Trust read_trust(Plan *plan, const Request *request);

/* Whether the directive speaks of the pair at all. */
bool is_promised(const Trust *trust, const Reference *first, const Reference *second);

/* Its promise holds only if `first`, which the plan runs first, came first in the source too. */
bool is_in_source_order(const Trust *trust, const Reference *first, const Reference *second);

/* Whether both are under one test that at most one lane passes, such as `i == chosen`. */
bool are_in_one_iteration(const Trust *trust, const Reference *first, const Reference *second);

/* Whether every iteration runs it, or else none does. Only then can it disprove a directive. */
bool always_runs(const Trust *trust, const Reference *reference);

/* What comes just before a `break` is no part of the inner loop in the IR, so it has lost its place
 * among that loop's accesses. A run-time check can make up for that, if its address is taken to
 * range over that loop. Returns that loop, or else the reference's own. */
IrLoop *loop_just_left(const Trust *trust, const Reference *reference);

bool has_chosen_pointer(const Reference *reference);
