/* Copying a loop's instructions one at a time. `copies` maps each original to its copy. */
#pragma once

#include "bridge/ir.h"
#include "support/map.h"

/* A value that has none stands for itself. */
static inline LLVMValueRef copy_of(const Map *copies, LLVMValueRef value) {
    return map_get(copies, value) ?: value;
}

/* With the original's operands and its source location, whatever the builder's is. */
static inline LLVMValueRef build_clone(LLVMBuilderRef builder, LLVMValueRef original) {
    LLVMValueRef clone = LLVMInstructionClone(original);
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(builder);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMInsertIntoBuilder(builder, clone);
    LLVMSetCurrentDebugLocation2(builder, location);
    return clone;
}

static inline void remap_operands(const Map *copies, LLVMValueRef inst) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        LLVMSetOperand(inst, i, copy_of(copies, LLVMGetOperand(inst, i)));
}
