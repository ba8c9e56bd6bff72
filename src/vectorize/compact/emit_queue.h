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

/* Tells the report what a loop does in a compaction. */
void report_role(const Emitter *e, LLVMBasicBlockRef header, const char *role);

void emit_queue_inst(Emitter *e, const Inst *inst);
