/* Leave errno as the scalar loop would: with the error of the last call that failed.
 *
 * Lanes make their calls in another order than iterations do. Where that could show, each call
 * runs with errno cleared, and its error is kept only if no later iteration has had one. */
#pragma once

#include "vectorize/emit/emitter.h"

/* Around a call that has ORDERS_ERRNO. The first returns errno as it was, and the second whether
 * the call has set it. */
LLVMValueRef emit_errno_cleared(Emitter *e);
LLVMValueRef emit_errno_restored(Emitter *e, LLVMValueRef before);

/* In place of the second, for one lane's call. */
void emit_errno_dated(Emitter *e, LLVMValueRef before, LLVMValueRef lane);
