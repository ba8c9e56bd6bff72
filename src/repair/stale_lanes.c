/* Keep scalar code from converting what a vector loop has left in a register.
 *
 *     int whole = x;  y = whole;
 *
 * For x86, LLVM makes that round trip with cvttps2dq and cvtdq2ps on a whole register, whatever its
 * other lanes hold. A large number there raises the invalid flag. A freeze between the two
 * conversions keeps them scalar. */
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

static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) || !is_for_x86(function))
        return false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    bool changed = false;
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            if (!ends_round_trip(inst))
                continue;
            LLVMPositionBuilderBefore(builder, inst);
            LLVMSetOperand(inst, 0, LLVMBuildFreeze(builder, LLVMGetOperand(inst, 0), ""));
            changed = true;
        }
    }
    LLVMDisposeBuilder(builder);
    return changed;
}

const IrPass pass_stale_lanes = {.name = "weft-stale-lanes", .run_on_function = run};
