/* Whether LLVM might find a value to be the same in every iteration. In doubt, it might. */
#pragma once

#include "depend/loops.h"

typedef bool LoadTest(const void *state, LLVMValueRef load);

/* `is_overwritten` picks out the loads that are known to change. It may be null. */
static inline bool may_be_invariant_from(const IrLoop *loop, LLVMValueRef value, unsigned depth,
                                         LoadTest *is_overwritten, const void *state) {
    enum { MAX_DEPTH = 6 }; /* of an address that is worked out anew in each iteration */
    if (!is_in(loop, value) || depth == MAX_DEPTH)
        return true;
    if (LLVMIsAPHINode(value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!may_be_invariant_from(loop, LLVMGetOperand(value, i), depth + 1, is_overwritten,
                                   state))
            return false;
    return !LLVMIsALoadInst(value) || !is_overwritten || !is_overwritten(state, value);
}
