#pragma once

#include "vectorize/emit/emitter.h"

/* What a field loads goes in `results`, field by field and part by part. */
void emit_group(Emitter *e, const Inst *leader, const Inst *mask, LLVMValueRef *results);
void emit_records(Emitter *e, const Inst *leader, const Inst *mask, LLVMValueRef *results);
