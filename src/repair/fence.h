/* A floating-point value that code generation does not look through. It makes no code. */
#pragma once

#include "bridge/ir.h"

static inline LLVMValueRef build_fence(LLVMBuilderRef builder, LLVMValueRef value) {
    static const char name[] = "llvm.arithmetic.fence";
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef fence = LLVMGetIntrinsicDeclaration(
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))),
        LLVMLookupIntrinsicID(name, sizeof name - 1), &type, 1);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(fence), fence, &value, 1, "");
}
