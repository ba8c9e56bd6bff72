/* The lanes' copies of arrays that are too large for the stack, or whose size is known only at run
 * time. One block from the shelf holds them all, for all stages. */
#pragma once

#include "vectorize/cost/candidates.h"
#include "vectorize/emit/emitter.h"
#include "vectorize/legality/scratch.h"

/* Returns the block, or null if none is needed. It goes to `failed` if there is no memory. */
LLVMValueRef emit_borrow(Emitter *e, const Scratch *scratch, const Candidate *candidate,
                         LLVMBasicBlockRef failed);

/* A block that gives it back and goes on to `next`; or `next`, if there is nothing to give back. */
LLVMBasicBlockRef emit_way_out(Emitter *e, LLVMValueRef block, LLVMBasicBlockRef next);
