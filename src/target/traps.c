#include "target/traps.h"

#include "bridge/ir.h"
#include "target/tested_targets.h"

enum { X86_MASKS = 0x1f80, AARCH64_ENABLES = 0x9f00 }; /* in MXCSR, and in FPCR */

static bool is_arithmetic(LLVMValueRef inst) {
    if (LLVMIsACallInst(inst))
        return !ir_calls(inst, "llvm.fabs.") && !ir_calls(inst, "llvm.copysign.");
    return LLVMIsABinaryOperator(inst) || LLVMIsAFCmpInst(inst) ||
           (LLVMIsACastInst(inst) && !LLVMIsABitCastInst(inst));
}

static bool is_vector_of_reals(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind && type_is_float(LLVMGetElementType(type));
}

bool may_trap_on_scalars(LLVMValueRef inst) {
    return is_arithmetic(inst) && type_is_float(LLVMTypeOf(LLVMGetOperand(inst, 0)));
}

bool may_trap_on_vectors(LLVMValueRef inst) {
    return is_arithmetic(inst) &&
           (is_vector_of_reals(inst) || is_vector_of_reals(LLVMGetOperand(inst, 0)));
}

LLVMValueRef build_are_traps_off(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef slot) {
    if (!is_for_x86(function)) {
        LLVMValueRef control =
            ir_build_intrinsic(builder, "llvm.aarch64.get.fpcr", NULL, 0, NULL, 0);
        LLVMValueRef enables = LLVMConstInt(LLVMTypeOf(control), AARCH64_ENABLES, false);
        return LLVMBuildIsNull(builder, LLVMBuildAnd(builder, control, enables, ""), "");
    }
    LLVMTypeRef word = LLVMInt32TypeInContext(ir_context(function));
    LLVMValueRef masks = LLVMConstInt(word, X86_MASKS, false);
    ir_build_intrinsic(builder, "llvm.x86.sse.stmxcsr", NULL, 0, &slot, 1);
    LLVMValueRef set = LLVMBuildAnd(builder, LLVMBuildLoad2(builder, word, slot, ""), masks, "");
    return LLVMBuildICmp(builder, LLVMIntEQ, set, masks, "");
}
