/* The stack that a vector loop needs for its lanes' private arrays and for compaction.
 *
 * It is taken when the loop starts and given back when it ends, so it is no part of the frame: the
 * loops of a function do not add up, and neither do the levels of a recursion. */
#pragma once

#include "vectorize/emit/emitter.h"

/* The second may be called between the others. Control must pass through both or neither. */
void open_storage(Emitter *e);
LLVMValueRef emit_storage(Emitter *e, LLVMTypeRef type, unsigned count);
void close_storage(Emitter *e);

/* Storage begins as a part of the frame, from where LLVM can move it to registers. Once it has had
 * that chance, this takes out of the frame whatever is left, unless that is small. */
void settle_storage(Arena *arena, LLVMValueRef function);
