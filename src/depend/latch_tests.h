/* The compare by which a loop goes round again. */
#pragma once

#include "depend/loops.h"

/* The loop goes round while `moving` and `limit` are in this order. All of it is zero unless the
 * latch compares something with a value from outside the loop. */
typedef struct {
    LLVMValueRef compare, moving, limit;
    unsigned order; /* an LLVMIntPredicate or an LLVMRealPredicate, as the compare is */
} LatchTest;

static inline LatchTest test_at_latch(const IrLoop *loop) {
    LLVMValueRef branch =
        ir_loop_latch(loop) ? LLVMGetBasicBlockTerminator(ir_loop_latch(loop)) : NULL;
    if (!branch || !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        !LLVMIsACmpInst(LLVMGetCondition(branch)))
        return (LatchTest){0};
    LLVMValueRef compare = LLVMGetCondition(branch);
    bool is_swapped = is_in(loop, LLVMGetOperand(compare, 1));
    bool is_inverted = LLVMGetSuccessor(branch, 0) != ir_loop_header(loop);
    LatchTest test = {compare, LLVMGetOperand(compare, is_swapped),
                      LLVMGetOperand(compare, !is_swapped), 0};
    if (LLVMIsAICmpInst(compare)) {
        LLVMIntPredicate order = LLVMGetICmpPredicate(compare);
        order = is_swapped ? swapped_predicate(order) : order;
        test.order = is_inverted ? inverse_predicate(order) : order;
    } else {
        LLVMRealPredicate order = LLVMGetFCmpPredicate(compare);
        order = is_swapped ? swapped_real_predicate(order) : order;
        test.order = is_inverted ? LLVMRealPredicateTrue - order : order;
    }
    return is_in(loop, test.limit) ? (LatchTest){0} : test;
}
