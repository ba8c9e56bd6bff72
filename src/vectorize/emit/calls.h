#pragma once

#include "vectorize/emit/emitter.h"

void emit_call(Emitter *e, const Inst *call);
void emit_serial_run(Emitter *e, const Inst *serial);

/* METHOD_SET_BITS. A load needs a lane that is on. */
void emit_store_for_each_lane(Emitter *e, const Inst *store);
void emit_load_for_each_lane(Emitter *e, const Inst *load, LLVMValueRef *parts);

LLVMValueRef emit_errno_address(Emitter *e);

/* Goes to `scalar` if any of the plan's `maybe_errno` is in errno, or just past it. */
void emit_errno_test(Emitter *e, LLVMBasicBlockRef scalar);
