/* Keep LLVM from reading an unaligned vector with an instruction that needs alignment.
 *
 *     int whole = rintf(x[i]);
 *
 * That is one cvtps2dq or cvtpd2dq, into which LLVM 22 folds the load however it is aligned.
 * Without AVX the processor then faults. A fence keeps the two apart, and makes no code. */
#include "bridge/ir.h"
#include "repair/fence.h"
#include "repair/repair.h"
#include "target/tested_targets.h"

static bool rounds_vector(LLVMValueRef inst) {
    return LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMVectorTypeKind &&
           (ir_calls(inst, "llvm.rint.") || ir_calls(inst, "llvm.lrint.") ||
            ir_calls(inst, "llvm.llrint."));
}

static void fence_operand(LLVMValueRef call) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(call));
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetOperand(call, 0, build_fence(builder, LLVMGetOperand(call, 0)));
    LLVMDisposeBuilder(builder);
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    bool changed = false;
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            if (!rounds_vector(inst))
                continue;
            if (!is_for_x86(function) || function_has_feature(function, "+avx"))
                return false;
            fence_operand(inst);
            changed = true;
        }
    }
    return changed;
}

const IrPass pass_unaligned_rounding = {
    .name = "weft-unaligned-rounding", .run_on_function = run, .is_required = true};
