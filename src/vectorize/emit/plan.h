#pragma once

#include "vectorize/emit/emitter.h"

/* Emits one run of the plan at the builder's position, and leaves the builder at its end. With no
 * list for them, its inner loops do not stand for their originals. */
void emit_plan(Emitter *e, EmittedLoopVec *inner_loops);

/* A run of vectors, each of which starts before `end`. */
typedef struct {
    Plan *plan;
    LLVMValueRef start, end;
    LLVMValueRef trips;          /* no lane may reach this */
    bool overlaps;               /* so the last vector is moved back */
    EmittedLoopVec *inner_loops; /* null unless this stands for the original loop */
    LLVMBasicBlockRef header;    /* once it is emitted */
} Sweep;

/* Returns where the next vector would start. */
LLVMValueRef emit_sweep(Emitter *e, Sweep *sweep);
