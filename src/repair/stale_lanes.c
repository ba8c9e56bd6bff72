/* Keep code that runs with traps on from computing with the spare lanes of a register.
 *
 *     int whole = x;  y = whole;
 *
 * For x86, LLVM makes that round trip with cvttps2dq and cvtdq2ps on a whole register, whatever its
 * other lanes hold. A large number there raises the invalid flag. A freeze between the two
 * conversions keeps them scalar.
 *
 * It also pairs up the divisions of a scalar loop, and then divides by the zeros in the other two
 * lanes. Those are given ones. */
#include "bridge/ir.h"
#include "repair/fence.h"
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

static LLVMValueRef build_lanes(LLVMBuilderRef builder, LLVMValueRef low, LLVMValueRef high,
                                unsigned count) {
    LLVMValueRef lanes[4];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = LLVMConstInt(LLVMInt32TypeInContext(ir_context(low)), i, false);
    return LLVMBuildShuffleVector(builder, low, high, LLVMConstVector(lanes, count), "");
}

/* The fence makes all four quotients count, or the ones would be dropped again. */
static void fill_with_ones(LLVMBuilderRef builder, LLVMValueRef inst) {
    LLVMValueRef ones = LLVMConstReal(LLVMTypeOf(inst), 1);
    LLVMValueRef dividends = build_lanes(builder, LLVMGetOperand(inst, 0), ones, 4);
    LLVMValueRef divisors = build_lanes(builder, LLVMGetOperand(inst, 1), ones, 4);
    LLVMValueRef all = build_fence(builder, LLVMBuildFDiv(builder, dividends, divisors, ""));
    LLVMReplaceAllUsesWith(inst, build_lanes(builder, all, all, 2));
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
                fill_with_ones(builder, inst);
            else
                LLVMSetOperand(inst, 0, LLVMBuildFreeze(builder, LLVMGetOperand(inst, 0), ""));
            changed = true;
        }
    }
    LLVMDisposeBuilder(builder);
    return changed;
}

const IrPass pass_stale_lanes = {.name = "weft-stale-lanes", .run_on_function = run};
