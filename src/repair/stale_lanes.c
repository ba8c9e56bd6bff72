/* Keep code that runs with traps on from computing with the spare lanes of a register.
 *
 *     int whole = x;  y = whole;
 *
 * For x86, LLVM makes that round trip with cvttps2dq and cvtdq2ps on a whole register, whatever its
 * other lanes hold. A large number there raises the invalid flag. A freeze between the two
 * conversions keeps them scalar.
 *
 * It also pairs up the divisions of a scalar loop, and then divides by the zeros in the other two
 * lanes. Such a pair is taken apart again. */
#include "bridge/ir.h"
#include "repair/repair.h"
#include "target/function_options.h"
#include "target/tested_targets.h"

static bool ends_round_trip(LLVMValueRef inst) {
    if (!LLVMIsASIToFPInst(inst) && !LLVMIsAUIToFPInst(inst))
        return false;
    LLVMValueRef whole = LLVMGetOperand(inst, 0);
    return (LLVMIsAFPToSIInst(whole) || LLVMIsAFPToUIInst(whole)) &&
           LLVMGetTypeKind(LLVMTypeOf(whole)) == LLVMIntegerTypeKind;
}

static bool divides_pair(LLVMValueRef inst) {
    LLVMTypeRef pair = LLVMVectorType(LLVMFloatTypeInContext(ir_context(inst)), 2);
    return LLVMGetInstructionOpcode(inst) == LLVMFDiv && LLVMTypeOf(inst) == pair;
}

static void divide_singly(LLVMBuilderRef builder, LLVMValueRef inst) {
    LLVMValueRef pair = LLVMGetPoison(LLVMTypeOf(inst));
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef lane = LLVMConstInt(LLVMInt32TypeInContext(ir_context(inst)), i, false);
        LLVMValueRef dividend = LLVMBuildExtractElement(builder, LLVMGetOperand(inst, 0), lane, "");
        LLVMValueRef divisor = LLVMBuildExtractElement(builder, LLVMGetOperand(inst, 1), lane, "");
        pair = LLVMBuildInsertElement(builder, pair, LLVMBuildFDiv(builder, dividend, divisor, ""),
                                      lane, "");
    }
    LLVMReplaceAllUsesWith(inst, pair);
    LLVMInstructionEraseFromParent(inst);
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) || !is_for_x86(function))
        return false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    bool changed = false;
    each_ir_block (block, function) {
        for (LLVMValueRef inst = LLVMGetFirstInstruction(block), next; inst; inst = next) {
            next = LLVMGetNextInstruction(inst);
            if (!ends_round_trip(inst) && !divides_pair(inst))
                continue;
            LLVMPositionBuilderBefore(builder, inst);
            if (divides_pair(inst))
                divide_singly(builder, inst);
            else
                LLVMSetOperand(inst, 0, LLVMBuildFreeze(builder, LLVMGetOperand(inst, 0), ""));
            changed = true;
        }
    }
    LLVMDisposeBuilder(builder);
    return changed;
}

const IrPass pass_stale_lanes = {.name = "weft-stale-lanes", .run_on_function = run};
