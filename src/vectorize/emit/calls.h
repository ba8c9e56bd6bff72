#pragma once

#include "vectorize/emit/emitter.h"

void emit_call(Emitter *e, const Inst *call);
void emit_store_for_each_lane(Emitter *e, const Inst *store); /* METHOD_SET_BITS */
void emit_serial_run(Emitter *e, const Inst *serial);

LLVMValueRef emit_errno_address(Emitter *e);

/* Goes to `scalar` if any of the plan's `maybe_errno` is in errno, or just past it. */
void emit_errno_test(Emitter *e, LLVMBasicBlockRef scalar);
