#pragma once

#include "vectorize/emit/emitter.h"

/* The first branches for an access that has an unmasked version. If it returns
 * a number of lanes, that version must be the second function's. */
unsigned emit_test_for_no_mask(Emitter *e, const Inst *access, LLVMBasicBlockRef unmasked,
                               LLVMBasicBlockRef masked);
LLVMValueRef *emit_aligned_blocks(Emitter *e, const Inst *load, unsigned block_lanes);
