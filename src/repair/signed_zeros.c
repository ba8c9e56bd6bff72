/* Keep a choice between zeros from becoming a minimum that prefers -0.
 *
 *     y = x < 0 ? x : 0;          must be +0 for an x of -0
 *
 * LLVM's matchSelectPattern overlooks the signs of zeros where the compare is strict, so a target
 * that has IEEE's minimum uses that. A frozen condition hides the pattern, and costs nothing. */
#include "bridge/ir.h"
#include "depend/predicates.h"
#include "repair/repair.h"
#include "target/tested_targets.h"

#include <math.h>

/* Of a constant's first element; NaN for any other value. */
static double number_in(LLVMValueRef value) {
    if (LLVMIsAConstant(value) && !LLVMIsAConstantFP(value) && !LLVMIsAConstantExpr(value))
        value = LLVMGetAggregateElement(value, 0);
    return value && LLVMIsAConstantFP(value) ? LLVMConstRealGetDouble(value, &(LLVMBool){0}) : NAN;
}

static bool would_lose_sign(LLVMValueRef select) {
    LLVMValueRef compare = LLVMIsAFCmpInst(LLVMGetOperand(select, 0));
    LLVMValueRef winner = LLVMGetOperand(select, 1), other = LLVMGetOperand(select, 2);
    if (!compare || !LLVMCanValueUseFastMathFlags(select) ||
        LLVMGetFastMathFlags(select) & LLVMFastMathNoSignedZeros)
        return false;
    bool is_swapped = LLVMGetOperand(compare, 0) != winner;
    if (LLVMGetOperand(compare, is_swapped) != winner ||
        LLVMGetOperand(compare, !is_swapped) != other)
        return false;
    LLVMRealPredicate order = LLVMGetFCmpPredicate(compare);
    order = (is_swapped ? swapped_real_predicate(order) : order) & LLVMRealORD;
    if ((order != LLVMRealOLT && order != LLVMRealOGT) || fabs(number_in(winner)) > 0 ||
        fabs(number_in(other)) > 0)
        return false;
    if (number_in(other) == 0)
        return (order == LLVMRealOLT) == !signbit(number_in(other));
    /* LLVM leaves alone a choice that may have to pass on a NaN. */
    return number_in(winner) == 0 ? LLVMGetFCmpPredicate(compare) & LLVMRealUNO
                                  : (LLVMGetFastMathFlags(compare) | LLVMGetFastMathFlags(select)) &
                                        LLVMFastMathNoNaNs;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    if (is_for_x86(function))
        return false;
    bool has_changed = false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            if (!LLVMIsASelectInst(inst) || !would_lose_sign(inst))
                continue;
            LLVMPositionBuilderBefore(builder, inst);
            LLVMSetOperand(inst, 0, LLVMBuildFreeze(builder, LLVMGetOperand(inst, 0), ""));
            has_changed = true;
        }
    }
    LLVMDisposeBuilder(builder);
    return has_changed;
}

const IrPass pass_signed_zeros = {.name = "weft-signed-zeros", .run_on_function = run};
