/* An inner loop's counters, and how often it goes round.
 *
 * A bound is only a bound. A loop that can leave early may have one that it never meets, such as
 * SIZE_MAX for "no limit", and the formula for its trips means nothing where its guard skips it. */
#pragma once

#include "depend/loops.h"
#include "plan/builder.h"
#include "plan/flow.h"

/* An exit that every trip passes, and that is taken when a value meets a bound. */
typedef struct {
    const Block *test;
    Inst *tested;
    int64_t step;           /* of that: 1 or -1 */
    Inst *bound;            /* from before the loop */
    LLVMIntPredicate stays; /* between the two */
    Inst *counter; /* the header's phi, if it or its next value is tested, or their low bits */
    bool tests_next;
} CountedExit;

typedef struct {
    VEC(CountedExit) exits;
    const CountedExit *exact; /* the loop's only way out; if null, the others give only bounds */
    uint64_t most_back_edges; /* if it runs at all; UINT64_MAX if nothing is known */
} Trips;

const Trips *trips_of(Plan *plan, const Region *loop);

/* How often the loop may still go round, from a trip that tests this value. Unsigned. */
Inst *build_back_edges_left(Builder *b, const CountedExit *exit, Inst *tested);

/* Whether the counter is sure to start short of its bound. If not, it may be moving away. */
bool starts_short_of_bound(const Plan *plan, const CountedExit *exit);

/* A counter from 0 that is as wide as an offset. `counters` keeps those that were made. */
Inst *trips_so_far(Plan *plan, Map *counters, Region *loop);

/* What LLVM knows of a value; null if a pass has made it. */
Scev *evolution_of_value(const Plan *plan, const Inst *value);

/* LLVM's loop for the one that `header` heads; null if a pass has made it. */
IrLoop *source_loop_of(const Plan *plan, const Block *header);
