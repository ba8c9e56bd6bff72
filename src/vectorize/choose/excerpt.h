/* An innermost loop alone in a scratch function, on which LLVM's passes take little time. */
#pragma once

#include "bridge/loops.h"
#include "support/arena.h"

typedef struct {
    LLVMValueRef function; /* for ir_discard_copy */
    LLVMBasicBlockRef header;
} Excerpt;

/* It is good for estimates alone: its inputs are known only as far as straight code
 * computes them. */
Excerpt excerpt_of(Arena *arena, Analyses *analyses, const IrLoop *loop);
