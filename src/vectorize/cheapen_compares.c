/* Undo two of LLVM's canonical forms, on targets that compare vectors only as signed or equal.
 *
 *     c = icmp samesign ult x, m     =>     c = icmp slt x, m
 *
 *     c = icmp ult x, m                     n = umin x, m
 *     n = umin x, m                  =>     c = icmp ne n, m
 *
 * Either saves one of the three instructions in each step of a search for the least. */
#include "vectorize/vectorize.h"

#include "bridge/ir.h"
#include "bridge/target.h"

enum { MAX_DISTANCE = 16 };

static bool picks_between(LLVMValueRef inst, LLVMValueRef a, LLVMValueRef b) {
    return (ir_calls(inst, "llvm.umin.") || ir_calls(inst, "llvm.umax.")) &&
           ((LLVMGetOperand(inst, 0) == a && LLVMGetOperand(inst, 1) == b) ||
            (LLVMGetOperand(inst, 0) == b && LLVMGetOperand(inst, 1) == a));
}

/* The least or greatest of the compared values, moved ahead of the compare; or null. */
static LLVMValueRef hoist_pick(LLVMBuilderRef builder, LLVMValueRef compare) {
    LLVMValueRef pick = compare;
    for (unsigned distance = 0; distance < MAX_DISTANCE; distance++) {
        pick = LLVMGetNextInstruction(pick);
        if (!pick)
            break;
        if (picks_between(pick, LLVMGetOperand(compare, 0), LLVMGetOperand(compare, 1))) {
            LLVMInstructionRemoveFromParent(pick);
            LLVMInsertIntoBuilder(builder, pick);
            return pick;
        }
    }
    return NULL;
}

static LLVMValueRef cheaper_compare(LLVMBuilderRef builder, LLVMValueRef compare) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
    LLVMValueRef left = LLVMGetOperand(compare, 0), right = LLVMGetOperand(compare, 1);
    if (predicate != LLVMIntULT && predicate != LLVMIntUGT)
        return NULL;
    LLVMPositionBuilderBefore(builder, compare);
    if (LLVMGetICmpSameSign(compare))
        return LLVMBuildICmp(builder, predicate == LLVMIntULT ? LLVMIntSLT : LLVMIntSGT, left,
                             right, "");
    LLVMValueRef pick = hoist_pick(builder, compare);
    if (!pick)
        return NULL;
    bool picks_left_if_true = ir_calls(pick, "llvm.umin.") == (predicate == LLVMIntULT);
    return LLVMBuildICmp(builder, LLVMIntNE, pick, picks_left_if_true ? right : left, "");
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) ||
        !function_has_feature(function, "+sse2"))
        return false;
    TargetInfo *target = target_of(analyses, function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    bool changed = false;
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            if (!LLVMIsAICmpInst(inst) || LLVMGetTypeKind(LLVMTypeOf(inst)) != LLVMVectorTypeKind ||
                target_has_register_for(target, LLVMTypeOf(inst)))
                continue;
            LLVMValueRef cheaper = cheaper_compare(builder, inst);
            if (cheaper)
                LLVMReplaceAllUsesWith(inst, cheaper);
            changed |= cheaper != NULL;
        }
    }
    LLVMDisposeBuilder(builder);
    return changed;
}

const IrPass pass_cheapen_compares = {.name = "weft-cheapen-compares", .run_on_function = run};
