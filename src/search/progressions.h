/* Values that move by a constant step, at least for a while.
 *
 * A search needs no exact count of anything, since its scalar loop goes on wherever the vectors
 * stop. So what cannot be proved for all iterations becomes a limit on those that vectors run.
 * Each limit is an unsigned 64-bit number of iterations. */
#pragma once

#include "depend/loops.h"

typedef struct {
    Arena *arena;
    Evolution *evolution;
    IrLoop *loop;
} Tracer;

typedef struct {
    Scev *start; /* null if the value does not move so */
    int64_t step;
} Progression;

/* Adds to `limits` the iterations before any narrow part of the value wraps around. */
Progression progression_of(const Tracer *t, Scev *value, ScevVec *limits);

/* Likewise. The stride in a Fortran descriptor is taken to be `bytes`; if not, the limit is 0. */
Progression progression_of_address(const Tracer *t, LLVMValueRef pointer, unsigned bytes,
                                   ScevVec *limits);

/* Whether an integer comparison is sure to give `outcome` until its operands meet. If so, adds the
 * iterations that this takes at least. */
bool limit_to_outcome(const Tracer *t, LLVMValueRef compare, bool outcome, ScevVec *limits);

/* The iterations before `bytes` that move on from an address touch `other_bytes` at another. */
Scev *iterations_apart(const Tracer *t, Progression address, unsigned bytes, Scev *other,
                       unsigned other_bytes);
