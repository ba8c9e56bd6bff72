#pragma once

#include "vectorize/emit/emitter.h"

/* Stores the lanes of `value` that are on in `mask` side by side, from element `end` of `column`,
 * and returns the new end. It may write up to a register's length past that. */
LLVMValueRef emit_packed_store(Emitter *e, const Inst *value, const LLVMValueRef *mask,
                               LLVMValueRef column, LLVMValueRef end);

void emit_pack(Emitter *e, const Inst *pack);
