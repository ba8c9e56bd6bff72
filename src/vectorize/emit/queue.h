/* The queue and the results of a compaction, as the emitter sees them. */
#pragma once

#include "vectorize/emit/emitter.h"

struct Queue {
    LLVMValueRef *buffers; /* by index in the plans' `buffers` */
    LLVMValueRef length;   /* a stack slot: the entries queued so far */
    LLVMValueRef slot;     /* lane 0's */
    LLVMValueRef patience; /* in this round */
    unsigned period;
};

void emit_queue_inst(Emitter *e, const Inst *inst);
