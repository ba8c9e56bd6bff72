#pragma once

#include "vectorize/emit/emitter.h"

LLVMValueRef emit_date(Emitter *e, LLVMTypeRef type);
LLVMValueRef emit_start_of_choice(Emitter *e, unsigned index, LLVMValueRef scalar);
void emit_restart(Emitter *e, const Inst *restart);

/* Finds the lane that has won, and puts what it chose in the scalar slots. */
void settle_choices(Emitter *e);
