#pragma once

#include "vectorize/emit/emitter.h"

/* A stack array of all lanes of a value, and its elements. It lasts for one instruction. */
LLVMValueRef emit_lane_array(Emitter *e, LLVMTypeRef element);
LLVMValueRef spill_parts(Emitter *e, LLVMTypeRef element, const LLVMValueRef *parts);
LLVMValueRef spill_lanes(Emitter *e, const Inst *value);
void reload_lanes(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef *parts);
LLVMValueRef load_lane(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef lane);
void store_lane(Emitter *e, LLVMValueRef array, LLVMValueRef lane, LLVMValueRef value);

LLVMValueRef emit_last_active(Emitter *e, const Inst *value, const Inst *mask);
