/* The loops that the emitter makes, and what LLVM and the report are told of them. */
#pragma once

#include "report/report.h"
#include "vectorize/emit/emitter.h"

/* A loop that runs at least once, and whose index begins at `start`. */
typedef struct {
    LLVMValueRef start, index;
    LLVMBasicBlockRef before, header, after, successor;
} Counter;

Counter open_counter(Emitter *e, LLVMValueRef start, const char *name);
void close_counter(Emitter *e, Counter *loop, LLVMValueRef next, LLVMValueRef again,
                   LLVMMetadataRef id);

/* The properties of `id`, which may be null, less any request to vectorize; and a back edge with
 * them. */
LLVMMetadataRef without_requests(LLVMContextRef context, LLVMMetadataRef id);
void mark_vector_loop(LLVMContextRef context, LLVMValueRef back_edge, LLVMMetadataRef id);

/* Of a loop that stands for none in the source; null if the report is off. */
Report *report_on_own_loop(const Emitter *e, LLVMBasicBlockRef header);

/* Tells the report what a loop does in a compaction. */
void report_role(const Emitter *e, LLVMBasicBlockRef header, const char *role);
