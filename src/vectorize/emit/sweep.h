/* The loops that run a plan over many vectors. */
#pragma once

#include "vectorize/emit/emitter.h"

/* A loop that runs at least once, and whose index begins at `start`. */
typedef struct {
    LLVMValueRef start, index;
    LLVMBasicBlockRef before, header, after, successor;
} Counter;

Counter open_counter(Emitter *e, LLVMValueRef start, const char *name);
void close_counter(Emitter *e, Counter *loop, LLVMValueRef next, LLVMValueRef again,
                   LLVMMetadataRef id);

/* A run of vectors, each of which starts before `end`. */
typedef struct {
    Plan *plan;
    LLVMValueRef start, end;
    LLVMValueRef trips;          /* no lane may reach this */
    bool overlaps;               /* so the last vector is moved back */
    EmittedLoopVec *inner_loops; /* null unless this stands for the original loop */
    LLVMBasicBlockRef header;    /* once it is emitted */
} Sweep;

/* These return where the next vector would start. */
LLVMValueRef emit_sweep(Emitter *e, Sweep *sweep);
LLVMValueRef emit_chunks(Emitter *e, const Compaction *compaction, Sweep *all); /* in compact/ */
