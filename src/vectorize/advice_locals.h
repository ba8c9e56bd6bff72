/* The loop as it would be if the user kept in local variables what it loads or stores at one place
 * in every iteration: a bound, a pointer or a total. */
#pragma once

#include "bridge/loops.h"
#include "support/vec.h"

typedef struct {
    LLVMValueRef function; /* a scratch copy; null if there is nothing to keep so */
    IrLoop *loop;
    StringVec names; /* in the user's words */
    bool has_stores; /* some are to be stored after the loop */
} WithLocals;

WithLocals copy_with_locals(Arena *arena, Analyses *analyses, IrLoop *loop);
