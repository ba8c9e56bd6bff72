/* Whether iterations may run as the lanes of one vector, as far as memory is concerned. */
#pragma once

#include "depend/independence.h"
#include "vectorize/analysis/request.h"
#include "vectorize/depend/speculation.h"

/* Two accesses that touch the same memory in different iterations. */
typedef struct {
    LLVMValueRef earlier, later; /* in the order of the scalar loop */
    unsigned distance;           /* in iterations; 0 if they only might */
    bool has_lost_order;         /* a directive vouches for them, but only in source order */
} Conflict;

/* Two accesses that only a directive keeps apart. */
typedef struct {
    LLVMValueRef write, other, written_pointer, other_pointer;
    bool is_checkable; /* a run-time check would have done too */
    bool is_evident;   /* they do meet, and limit the lanes */
} TrustedPair;

typedef struct Dependences {
    Nest *nest;
    unsigned max_lanes;
    Conflict limit;           /* what sets max_lanes, or rules out any */
    bool disproves_directive; /* that conflict is one that the user said there is not */
    CheckVec checks;          /* to be made before the loop; the scalar loop runs if one fails */
    unsigned overlap_checks;  /* the first so many; the others are for `exact_values` */
    Map exact_values;         /* from LLVM values to Polynomials, as wrapping.h says */
    bool relies_on_order;     /* some accesses may meet, and are safe only in the plan's order */
    bool is_repeatable;       /* running an iteration twice changes nothing in memory */
    Map disjoint;             /* for the plan: pairs that never meet, once the checks have passed */
    ValueVec restricted;      /* parameters that were assumed to be `restrict` */
    VEC(TrustedPair) trusted;
} Dependences;

/* Refuses the plan if no two lanes can run together. `speculation` may be null. */
Dependences *find_dependences(Plan *plan, const Request *request, const Speculation *speculation);

/* Whether a pointer is into an array of one iteration's own; or into any of several, as when two
 * rows take turns. */
bool is_private(const Plan *plan, LLVMValueRef pointer);

/* Whether a store may overwrite what a load of another type has read. */
bool may_be_retyped(const Plan *plan, LLVMValueRef load, LLVMValueRef load_pointer,
                    LLVMValueRef store_pointer);
