/* Split sincos, whose two results fit no plan instruction, into a sine and a cosine.
 *
 *     call sincosf(x, p, q)     =>     store (llvm.sin x), p
 *                                      store (llvm.cos x), q
 *
 * This changes the loop itself, before it is imported. No work is added: vector code shares it
 * between the two, and in scalar code LLVM joins them again. */
#include "vectorize/math.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "plan/import.h"

enum { SINE, COSINE };

static bool is_sincos_call(Analyses *analyses, LLVMValueRef inst) {
    const char *name = LLVMIsACallInst(inst) ? ir_library_function(analyses, inst) : NULL;
    return name && (string_equals(name, "sincos") || string_equals(name, "sincosf"));
}

static bool is_sincos_field(LLVMValueRef inst) {
    return LLVMIsAExtractValueInst(inst) &&
           string_equals(ir_intrinsic_name(LLVMGetOperand(inst, 0)), "llvm.sincos");
}

static LLVMValueRef build_half(LLVMBuilderRef builder, LLVMValueRef call, unsigned half) {
    LLVMValueRef angle = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(angle);
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetCalledValue(call));
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        module, intrinsic_id(half == SINE ? "llvm.sin" : "llvm.cos"), &type, 1);
    LLVMPositionBuilderBefore(builder, call);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, &angle, 1, "");
}

static void split_call(LLVMBuilderRef builder, LLVMValueRef call) {
    static const char groups[] = "llvm.access.group";
    unsigned kind = LLVMGetMDKindIDInContext(ir_context(call), groups, sizeof groups - 1);
    for (unsigned half = SINE; half <= COSINE; half++) {
        LLVMValueRef value = build_half(builder, call, half);
        md_attach(LLVMBuildStore(builder, value, LLVMGetOperand(call, 1 + half)), kind,
                  ir_access_groups(call));
    }
    LLVMInstructionEraseFromParent(call);
}

static void split_field(LLVMBuilderRef builder, LLVMValueRef field) {
    LLVMValueRef call = LLVMGetOperand(field, 0);
    LLVMReplaceAllUsesWith(field, build_half(builder, call, LLVMGetIndices(field)[0]));
    LLVMInstructionEraseFromParent(field);
    if (!LLVMGetFirstUse(call))
        LLVMInstructionEraseFromParent(call);
}

bool split_sincos(Arena *arena, Analyses *analyses, IrLoop *loop) {
    ValueVec found = {0};
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++)
        each_ir_inst (inst, ir_loop_block(loop, i))
            if (is_sincos_call(analyses, inst) || is_sincos_field(inst))
                vec_push(arena, &found, inst);
    vec_each (inst, found) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(inst));
        (LLVMIsACallInst(inst) ? split_call : split_field)(builder, inst);
        LLVMDisposeBuilder(builder);
    }
    return found.count > 0;
}
