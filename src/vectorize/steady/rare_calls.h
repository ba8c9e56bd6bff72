/* The tests that keep most iterations of a loop from its calls. */
#pragma once

#include "depend/loops.h"

/* A branch on a compare of a position with a limit. */
typedef struct {
    LLVMValueRef branch, compare;
    unsigned usual; /* the successor that leads to no call */
} PositionTest;
typedef VEC(PositionTest) PositionTestVec;

/* None unless they stand ahead of all of its calls. */
PositionTestVec find_position_tests(Arena *arena, Analyses *analyses, IrLoop *loop);
