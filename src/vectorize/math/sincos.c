/* The two results of sincos fit no plan instruction, so it becomes a sine and a cosine.
 *
 *     call sincosf(x, p, q)     =>     store (llvm.sin x), p
 *                                      store (llvm.cos x), q
 *                                      call sqrtf(x is infinite ? -1 : 1)
 *
 * Vector code shares the work between the two, and in scalar code LLVM joins them. It would not
 * join calls that set errno, so the square root stands in for the one error that there can be. */
#include "vectorize/math/sincos.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "plan/import.h"

#include <math.h>

enum { SINE, COSINE };

/* Null if the program has something else of that name. */
static LLVMValueRef declare_square_root(LLVMValueRef call) {
    LLVMTypeRef real = LLVMTypeOf(LLVMGetOperand(call, 0));
    LLVMTypeRef type = LLVMFunctionType(real, &real, 1, false);
    const char *name = LLVMGetTypeKind(real) == LLVMFloatTypeKind ? "sqrtf" : "sqrt";
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(call));
    LLVMValueRef root = LLVMGetNamedFunction(module, name);
    if (root || LLVMGetNamedGlobal(module, name))
        return root && LLVMIsDeclaration(root) && LLVMGlobalGetValueType(root) == type ? root
                                                                                       : NULL;
    root = LLVMAddFunction(module, name, type);
    static const char *const kept[] = {"memory", "nounwind", "willreturn"};
    for (unsigned i = 0; i < COUNT_OF(kept); i++) {
        LLVMAttributeRef attribute =
            LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex,
                                        LLVMGetEnumAttributeKindForName(kept[i], strlen(kept[i])));
        if (attribute)
            LLVMAddAttributeAtIndex(root, LLVMAttributeFunctionIndex, attribute);
    }
    return root;
}

static LLVMValueRef build_domain_error(LLVMBuilderRef builder, LLVMValueRef call) {
    LLVMValueRef angle = LLVMGetOperand(call, 0), root = declare_square_root(call);
    LLVMTypeRef type = LLVMTypeOf(angle);
    LLVMValueRef size = ir_build_unary(builder, "llvm.fabs", angle);
    LLVMValueRef fails =
        LLVMBuildFCmp(builder, LLVMRealOEQ, size, LLVMConstReal(type, INFINITY), "");
    LLVMValueRef argument =
        LLVMBuildSelect(builder, fails, LLVMConstReal(type, -1), LLVMConstReal(type, 1), "");
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(root), root, &argument, 1, "");
}

static bool is_sincos_call(Analyses *analyses, LLVMValueRef inst) {
    const char *name = LLVMIsACallInst(inst) ? ir_library_function(analyses, inst) : NULL;
    return name && (string_equals(name, "sincos") || string_equals(name, "sincosf"));
}

static bool is_sincos_intrinsic(LLVMValueRef inst) {
    if (!string_equals(ir_intrinsic_name(inst), "llvm.sincos"))
        return false;
    each_ir_use (use, inst)
        if (!LLVMIsAExtractValueInst(LLVMGetUser(use)))
            return false;
    return true;
}

bool is_sincos(Analyses *analyses, LLVMValueRef inst) {
    return is_sincos_call(analyses, inst) || is_sincos_intrinsic(inst);
}

static LLVMValueRef build_half(LLVMBuilderRef builder, LLVMValueRef angle, unsigned half) {
    return ir_build_unary(builder, half == SINE ? "llvm.sin" : "llvm.cos", angle);
}

/* An intrinsic may end as a call of the library, which would set errno out of turn for an infinity.
 * This makes that a NaN, and leaves all other angles as they are. */
static LLVMValueRef build_quiet_angle(LLVMBuilderRef builder, LLVMValueRef angle) {
    return LLVMBuildFSub(builder, angle, LLVMBuildFSub(builder, angle, angle, ""), "");
}

static void split_call(LLVMBuilderRef builder, LLVMValueRef call) {
    static const char groups[] = "llvm.access.group";
    unsigned kind = md_kind(ir_context(call), groups);
    LLVMValueRef angle = build_quiet_angle(builder, LLVMGetOperand(call, 0));
    for (unsigned half = SINE; half <= COSINE; half++) {
        LLVMValueRef value = build_half(builder, angle, half);
        md_attach(LLVMBuildStore(builder, value, LLVMGetOperand(call, 1 + half)), kind,
                  ir_access_groups(call));
    }
    md_attach(build_domain_error(builder, call), kind, ir_access_groups(call));
}

static void split_intrinsic(LLVMBuilderRef builder, LLVMValueRef call) {
    while (LLVMGetFirstUse(call)) {
        LLVMValueRef field = LLVMGetUser(LLVMGetFirstUse(call));
        LLVMReplaceAllUsesWith(
            field, build_half(builder, LLVMGetOperand(call, 0), LLVMGetIndices(field)[0]));
        LLVMInstructionEraseFromParent(field);
    }
}

bool split_sincos(Arena *arena, Analyses *analyses, IrLoop *loop) {
    ValueVec calls = {0};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (is_sincos_call(analyses, inst) ? !!declare_square_root(inst)
                                               : is_sincos_intrinsic(inst))
                vec_push(arena, &calls, inst);
    vec_each (call, calls) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(call));
        LLVMPositionBuilderBefore(builder, call);
        if (is_sincos_call(analyses, call))
            split_call(builder, call);
        else
            split_intrinsic(builder, call);
        LLVMDisposeBuilder(builder);
        LLVMInstructionEraseFromParent(call);
    }
    return calls.count > 0;
}
