#include "target/traps.h"

#include "bridge/ir.h"
#include "target/tested_targets.h"

enum { X86_MASKS = 0x1f80, AARCH64_ENABLES = 0x9f00 }; /* in MXCSR, and in FPCR */

static LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef function, const char *name,
                               LLVMValueRef argument) {
    unsigned intrinsic = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(function), intrinsic, NULL, 0);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, &argument,
                          argument != NULL, "");
}

LLVMValueRef build_are_traps_off(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef slot) {
    if (!is_for_x86(function)) {
        LLVMValueRef control = build_call(builder, function, "llvm.aarch64.get.fpcr", NULL);
        LLVMValueRef enables = LLVMConstInt(LLVMTypeOf(control), AARCH64_ENABLES, false);
        return LLVMBuildIsNull(builder, LLVMBuildAnd(builder, control, enables, ""), "");
    }
    LLVMTypeRef word = LLVMInt32TypeInContext(ir_context(function));
    LLVMValueRef masks = LLVMConstInt(word, X86_MASKS, false);
    build_call(builder, function, "llvm.x86.sse.stmxcsr", slot);
    LLVMValueRef set = LLVMBuildAnd(builder, LLVMBuildLoad2(builder, word, slot, ""), masks, "");
    return LLVMBuildICmp(builder, LLVMIntEQ, set, masks, "");
}
