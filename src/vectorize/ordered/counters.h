/* Counters that move one way by a bounded amount in each iteration, as the length of a filter's
 * output does, and the exits that they cannot reach for a while. */
#pragma once

#include "vectorize/ordered/roles.h"

/* A value that is `least` to `most` more than `phi` was when the iteration began, in the wrapping
 * arithmetic of its type; for pointers, in bytes. */
typedef struct {
    LLVMValueRef phi; /* null if the value is not of this kind */
    int64_t least, most;
    int64_t step; /* the most that an iteration adds to the phi; negative if it goes down */
} Counted;

Counted as_counted(const Body *body, LLVMValueRef value);

/* The loop goes on for as long as `stays` holds of the counter and the bound. */
typedef struct {
    Counted counter;
    LLVMIntPredicate stays; /* !=, or < of either sign */
    LLVMValueRef bound;     /* fixed */
} Limit;
typedef VEC(Limit) LimitVec;

/* Adds the limits under which `condition` has the value `stays`. False if it takes more. */
bool find_limits(const Roles *roles, LLVMValueRef condition, bool stays, LimitVec *limits);
