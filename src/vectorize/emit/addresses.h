#pragma once

#include "vectorize/emit/emitter.h"

LLVMValueRef emit_base(Emitter *e, const Inst *access, unsigned part);
LLVMValueRef emit_scratch(Emitter *e, const Inst *access);
LLVMValueRef emit_pointers(Emitter *e, const Inst *access, unsigned part);
/* An address for each lane that is harmless to use, whether the lane is on or not. */
LLVMValueRef *emit_lane_addresses(Emitter *e, const Inst *access, const Inst *mask);
