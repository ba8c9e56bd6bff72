/* A narrow counter on its way to a wide limit, as in `for (unsigned i = 0; i < v.size(); i++)`.
 * Scalar evolution cannot count such a loop. */
#pragma once

#include "depend/loops.h"

/* The extension that the latch tests, or null. If this counter wraps, it comes round to values that
 * have all passed that test. */
LLVMValueRef find_narrow_counter(Analyses *analyses, IrLoop *loop);

/* It cannot wrap on its way to a limit that is at most this. */
int64_t greatest_safe_limit(LLVMValueRef extension);

/* (long)(i + 1) => (long)i + 1, which is returned. For a counter that does not wrap. */
LLVMValueRef widen_counter(LLVMValueRef extension);

/* Takes that back, if the code around it is still as it was. */
void narrow_counter(Analyses *analyses, LLVMValueRef sum);
