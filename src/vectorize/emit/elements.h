/* The vectors that a search's plan reads. */
#pragma once

#include "search/steps.h"
#include "vectorize/emit/emitter.h"

/* One vector of positions. It is aligned for the first stream. Each other stream has a cut: the
 * lane at which its next block begins. So the window is tested in steps, from one cut to the next,
 * and no block is read until the lanes before it are known to stay. */
typedef struct Window {
    LLVMValueRef starts[MAX_SEARCHED], cuts[MAX_SEARCHED];
    LLVMValueRef from;                 /* the first lane of this step */
    LLVMValueRef tested;               /* its lanes, a bit for each in 64 */
    LLVMValueRef blocks[MAX_SEARCHED]; /* as integers, in the lanes where they belong */
    LLVMValueRef before;               /* the first stream's block of the window before */
    LLVMValueRef *classes;
    bool is_mirrored; /* the last position is in lane 0, as it is in memory */
} Window;

Stepper stepper_at(const Emitter *e);

void emit_starts(Emitter *e); /* ahead of all that follows */

/* How many bytes of its block come before a position, in the order of the search. */
LLVMValueRef emit_depth_in_block(Emitter *e, unsigned stream, LLVMValueRef position);

/* The block that begins at a position. */
LLVMValueRef emit_stream_block(Emitter *e, unsigned stream, LLVMValueRef position);

/* Where the block begins that holds the lanes of this step. */
LLVMValueRef emit_block_position(Emitter *e, unsigned stream);

LLVMValueRef emit_tested_bits(Emitter *e, const Inst *mask);

/* `element`, `in-class`, `count-lanes` or `last-lane`. */
void emit_element_inst(Emitter *e, const Inst *inst);
