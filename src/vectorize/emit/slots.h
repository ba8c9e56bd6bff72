/* Read the vectors of carried values, and keep lanes from adding to them. */
#pragma once

#include "vectorize/emit/emitter.h"

LLVMValueRef load_part(Emitter *e, unsigned index, unsigned part);
LLVMValueRef *load_parts(Emitter *e, unsigned index);

/* Zero in the lanes where `inst` is off. */
LLVMValueRef emit_under_mask(Emitter *e, const Inst *inst, unsigned part, LLVMValueRef vector);

/* `otherwise` in the lanes of an overlapping vector whose iterations have run before. */
LLVMValueRef emit_unless_repeated(Emitter *e, unsigned part, LLVMValueRef value,
                                  LLVMValueRef otherwise);

LLVMValueRef emit_combine(Emitter *e, Combiner combiner, LLVMValueRef a, LLVMValueRef b);
