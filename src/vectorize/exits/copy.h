/* The copy of a guarded loop that has no error exits. */
#pragma once

#include "vectorize/exits/round.h"

typedef struct {
    LLVMValueRef is_bad; /* a slot: this iteration must be left to the original */
    ValueVec waiting;    /* the copies of the early stores, which are in no block yet */
    ValueVec life_ends;  /* likewise */
    LLVMBasicBlockRef late, latch;
    unsigned overtaking_tests; /* whether a load meets a store that waits */
} Copied;

/* A copy that wants more lacks them, and must never run. */
enum { MAX_OVERTAKING_TESTS = 128 };

/* Entered from `before`, with the values that the original hands to its next iteration, and left
 * for `after` by the original's own test. It is only good for analysis until it is closed. */
Copied copy_without_exits(Round *r, LLVMBasicBlockRef before, LLVMBasicBlockRef after);

/* Makes it run `trips` times, and do nothing from the first bad iteration on. Leaves the builder at
 * the end of `after`, with what the original goes on from in its slots. Returns how
 * many iterations were done. */
LLVMValueRef close_copy(Round *r, const Copied *copied, LLVMBasicBlockRef before,
                        LLVMBasicBlockRef after, LLVMValueRef trips);
