/* A floating-point value that code generation does not look through. It makes no code. */
#pragma once

#include "bridge/ir.h"

static inline LLVMValueRef build_fence(LLVMBuilderRef builder, LLVMValueRef value) {
    return ir_build_unary(builder, "llvm.arithmetic.fence", value);
}
