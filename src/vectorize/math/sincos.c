/* The two results of sincos fit no plan instruction, so a sine and a cosine stand in for it.
 *
 *     call sincosf(x, p, q)     =>     store (llvm.sin x), p
 *                                      store (llvm.cos x), q
 *
 * Plans and dependence tests refer to LLVM instructions, so these are put into the loop, beside the
 * call, which is set aside. Once the loop is judged, one or the other goes. No work is added:
 * vector code shares it between the two, and in scalar code LLVM joins them again. */
#include "vectorize/math/math.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "plan/import.h"

enum { SINE, COSINE };

static bool is_sincos_call(Analyses *analyses, LLVMValueRef inst) {
    const char *name = LLVMIsACallInst(inst) ? ir_library_function(analyses, inst) : NULL;
    return name && (string_equals(name, "sincos") || string_equals(name, "sincosf"));
}

static bool is_sincos_intrinsic(LLVMValueRef inst) {
    if (!string_equals(ir_intrinsic_name(inst), "llvm.sincos"))
        return false;
    each_ir_use(use, inst) if (!LLVMIsAExtractValueInst(LLVMGetUser(use))) return false;
    return true;
}

typedef struct {
    Arena *arena;
    LLVMBuilderRef builder;
    StandIns list;
} Splitter;

static LLVMValueRef stand_in(Splitter *s, LLVMValueRef original, LLVMValueRef substitute) {
    vec_push(s->arena, &s->list, (StandIn){original, substitute});
    if (original)
        ir_set_aside(original, true);
    return substitute;
}

static LLVMValueRef build_half(Splitter *s, LLVMValueRef call, unsigned half) {
    LLVMValueRef angle = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(angle);
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetCalledValue(call));
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        module, intrinsic_id(half == SINE ? "llvm.sin" : "llvm.cos"), &type, 1);
    LLVMPositionBuilderBefore(s->builder, call);
    return LLVMBuildCall2(s->builder, LLVMGlobalGetValueType(callee), callee, &angle, 1, "");
}

static void split_call(Splitter *s, LLVMValueRef call) {
    static const char groups[] = "llvm.access.group";
    unsigned kind = LLVMGetMDKindIDInContext(ir_context(call), groups, sizeof groups - 1);
    for (unsigned half = SINE; half <= COSINE; half++) {
        LLVMValueRef value = stand_in(s, NULL, build_half(s, call, half));
        LLVMValueRef store = LLVMBuildStore(s->builder, value, LLVMGetOperand(call, 1 + half));
        md_attach(stand_in(s, NULL, store), kind, ir_access_groups(call));
    }
}

static void split_intrinsic(Splitter *s, LLVMValueRef call) {
    each_ir_use(use, call) {
        LLVMValueRef field = LLVMGetUser(use);
        LLVMValueRef half = build_half(s, call, LLVMGetIndices(field)[0]);
        LLVMReplaceAllUsesWith(field, stand_in(s, field, half));
    }
}

StandIns split_sincos(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMValueRef header = LLVMBasicBlockAsValue(ir_loop_header(loop));
    Splitter s = {arena, LLVMCreateBuilderInContext(ir_context(header)), {0}};
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++) {
        each_ir_inst (inst, ir_loop_block(loop, i)) {
            bool is_call = is_sincos_call(analyses, inst);
            if (!is_call && !is_sincos_intrinsic(inst))
                continue;
            stand_in(&s, inst, NULL);
            (is_call ? split_call : split_intrinsic)(&s, inst);
        }
    }
    LLVMDisposeBuilder(s.builder);
    return s.list;
}

void keep_stand_ins(StandIns list) {
    vec_each_reversed (pair, list)
        if (pair.original)
            LLVMInstructionEraseFromParent(pair.original);
}

void drop_stand_ins(StandIns list) {
    vec_each_reversed (pair, list) {
        if (pair.original)
            ir_set_aside(pair.original, false);
        if (pair.original && pair.substitute)
            LLVMReplaceAllUsesWith(pair.substitute, pair.original);
        if (pair.substitute)
            LLVMInstructionEraseFromParent(pair.substitute);
    }
}
