/* Whether a loop can go on past the end of its row, through the rows of the loop around it. */
#pragma once

#include "depend/loops.h"
#include "support/map.h"

typedef struct {
    Arena *arena;
    Evolution *evolution;
    IrLoop *outer, *inner;
    LLVMValueRef flat_counter; /* under `collapse`, the one that runs through all rows */
    Scev *row_start;           /* iterations before the present row */
    Map unaffected;            /* phis that pass a running value on from row to row */
    Map is_positional;         /* values that tell which row or column it is */
    ValueVec positional;
    ScevVec gaps;        /* between rows, all of which must be 0 */
    bool has_recurrence; /* that will keep the loop scalar */
    unsigned budget;
} Rows;

bool can_join(Rows *r);

static inline LLVMValueRef latch_branch(const IrLoop *loop) {
    return LLVMGetBasicBlockTerminator(ir_loop_latch(loop));
}

/* Of a phi in the header, which has one way in beside the latch. */
static inline LLVMValueRef value_on_way_in(const IrLoop *loop, LLVMValueRef phi) {
    return LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) == ir_loop_latch(loop));
}
