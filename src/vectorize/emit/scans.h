#pragma once

#include "vectorize/emit/emitter.h"

enum { MAX_SCAN_SLOTS = 3 }; /* which follow the one of its carried value */

void start_scan(Emitter *e, const Inst *inst, LLVMValueRef scalar);
void emit_scan(Emitter *e, const Inst *inst);
void emit_clamped_fold(Emitter *e, const Inst *fold);
