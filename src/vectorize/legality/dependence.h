/* Whether iterations may run as the lanes of one vector, as far as memory is concerned. */
#pragma once

#include "depend/graph.h"
#include "plan/plan.h"
#include "vectorize/legality/scratch.h"
#include "vectorize/legality/speculation.h"
#include "vectorize/legality/watches.h"
#include "vectorize/pass/request.h"

/* Two accesses that touch the same memory in different iterations. */
typedef struct {
    LLVMValueRef earlier, later; /* in the order of the scalar loop */
    unsigned distance;           /* in iterations; 0 if they only might */
    bool has_lost_order;         /* a directive vouches for them, but only in source order */
} Conflict;

typedef struct Dependences {
    unsigned max_lanes;
    VEC(Conflict) conflicts;  /* the one that sets max_lanes; or those that rule out any lanes */
    bool disproves_directive; /* the first is one that the user said there is not */

    /* What follows holds once these have passed. The scalar loop runs if one fails. */
    Nest *nest;
    CheckVec checks;
    unsigned overlap_checks;     /* the first so many; the others are those of wrapping.h */
    const Table *guarding_table; /* whose checks say that what was loaded ahead is not stored to */

    WatchVec watches; /* and what is tested in each vector */

    bool relies_on_order;    /* some accesses may meet, and are safe only in the plan's order */
    bool is_repeatable;      /* running an iteration twice changes nothing in memory */
    bool clobbers_own_loads; /* a store may change what is loaded outside the inner loops */
    Map disjoint;            /* for the plan: pairs that never meet */
    Scratch scratch;         /* that lanes must have copies of */
} Dependences;

/* Two accesses that only a directive keeps apart. */
typedef struct {
    LLVMValueRef write, other, written_pointer, other_pointer;
    bool is_checkable; /* a run-time check would have done too */
    bool is_evident;   /* they do meet, and limit the lanes */
} TrustedPair;

/* What was taken on the user's word. Advice has to put it into words. */
typedef struct {
    ValueVec restricted; /* parameters that were assumed to be `restrict` */
    VEC(TrustedPair) pairs;
} Trusted;

/* Refuses the plan if no two lanes can run together. `speculation` and `trusted` may be null. */
Dependences *find_dependences(Plan *plan, const Request *request, const Speculation *speculation,
                              Trusted *trusted, bool may_watch);

/* Gives those as the reason why the loop stays scalar. Any pairs that are watched now count too. */
void refuse_for_conflicts(Plan *plan, Dependences *dependences);

/* All zero if there is none, as when `safelen` sets the limit. */
static inline Conflict first_conflict(const Dependences *dependences) {
    return dependences->conflicts.count > 0 ? dependences->conflicts.items[0] : (Conflict){0};
}
