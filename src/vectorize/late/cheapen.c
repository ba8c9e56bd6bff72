/* Undo those of LLVM's canonical forms that cost instructions on x86.
 *
 * Without mask registers, it compares vectors only as signed or equal:
 *
 *     c = icmp samesign ult x, m     =>     c = icmp slt x, m
 *
 *     c = icmp ult x, m                     n = umin x, m
 *     n = umin x, m                  =>     c = icmp ne n, m
 *
 * It multiplies 32-bit numbers into 64 bits in one step, but only if the block itself shows that
 * they are so small. For a factor from elsewhere, that is spelled out again. */
#include "vectorize/late/late.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/target.h"
#include "support/arena.h"
#include "target/function_options.h"
#include "target/tested_targets.h"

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

static LLVMValueRef splat_of(LLVMTypeRef type, uint64_t number) {
    Arena *arena = arena_new();
    LLVMValueRef *elements = NEW_ARRAY(arena, LLVMValueRef, LLVMGetVectorSize(type));
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        elements[i] = LLVMConstInt(LLVMGetElementType(type), number, false);
    LLVMValueRef splat = LLVMConstVector(elements, LLVMGetVectorSize(type));
    arena_free(arena);
    return splat;
}

static bool show_narrow_factors(LLVMBuilderRef builder, LLVMValueRef product) {
    LLVMValueRef function = ir_function_of(product);
    bool are_unsigned = true, are_signed = true, changed = false;
    for (unsigned i = 0; i < 2; i++) {
        are_unsigned &= ir_known_leading_zeros(LLVMGetOperand(product, i), function) >= 32;
        are_signed &= ir_known_sign_bits(LLVMGetOperand(product, i), function) > 32;
    }
    LLVMPositionBuilderBefore(builder, product);
    LLVMValueRef ones = splat_of(LLVMTypeOf(product), UINT32_MAX),
                 half = splat_of(LLVMTypeOf(product), 32);
    for (unsigned i = 0; i < 2 && (are_unsigned || are_signed); i++) {
        LLVMValueRef factor = LLVMIsAInstruction(LLVMGetOperand(product, i));
        if (!factor || (LLVMGetInstructionParent(factor) == LLVMGetInstructionParent(product) &&
                        !LLVMIsAPHINode(factor)))
            continue;
        LLVMSetOperand(
            product, i,
            are_unsigned
                ? LLVMBuildAnd(builder, factor, ones, "")
                : LLVMBuildAShr(builder, LLVMBuildShl(builder, factor, half, ""), half, ""));
        changed = true;
    }
    return changed;
}

/* A load can be broadcast for free, which a value in a register cannot. */
static LLVMValueRef splat_before_absolute(LLVMBuilderRef builder, LLVMValueRef splat) {
    LLVMValueRef insert = LLVMIsAInsertElementInst(LLVMGetOperand(splat, 0));
    LLVMValueRef absolute = insert ? LLVMGetOperand(insert, 1) : NULL;
    if (!insert || !LLVMIsPoison(LLVMGetOperand(insert, 0)) || ir_only_user(insert) != splat ||
        !LLVMIsPoison(LLVMGetOperand(splat, 1)) || !ir_calls(absolute, "llvm.fabs.") ||
        !LLVMIsALoadInst(LLVMGetOperand(absolute, 0)) ||
        LLVMGetInstructionParent(LLVMGetOperand(absolute, 0)) != LLVMGetInstructionParent(splat))
        return NULL;
    LLVMSetOperand(insert, 1, LLVMGetOperand(absolute, 0));
    LLVMPositionBuilderBefore(builder, splat);
    LLVMValueRef plain = LLVMInstructionClone(splat);
    LLVMInsertIntoBuilder(builder, plain);
    return ir_build_unary(builder, "llvm.fabs", plain);
}

/* The back end turns `*p = c ? x : *p` into a masked store, which takes AMD's processors several
 * times as long unless they have mask registers. */
static bool keep_store_whole(LLVMBuilderRef builder, LLVMValueRef select) {
    LLVMValueRef store = LLVMIsAStoreInst(ir_only_user(select));
    for (unsigned side = 1; store && side <= 2; side++) {
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(select, side));
        if (!load || LLVMGetOperand(load, 0) != LLVMGetOperand(store, 1))
            continue;
        LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(load));
        LLVMValueRef opaque = LLVMBuildFreeze(builder, load, "");
        LLVMReplaceAllUsesWith(load, opaque);
        LLVMSetOperand(opaque, 0, load);
        return true;
    }
    return false;
}

static bool cheapen(LLVMBuilderRef builder, TargetInfo *target, LLVMValueRef inst) {
    LLVMTypeRef type = LLVMTypeOf(inst);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return false;
    if (LLVMGetInstructionOpcode(inst) == LLVMMul &&
        LLVMGetIntTypeWidth(LLVMGetElementType(type)) == 64)
        return show_narrow_factors(builder, inst);
    if (LLVMIsASelectInst(inst))
        return !target_has_register_for(target, LLVMTypeOf(LLVMGetOperand(inst, 0))) &&
               keep_store_whole(builder, inst);
    LLVMValueRef cheaper = NULL;
    if (LLVMIsAICmpInst(inst) && !target_has_register_for(target, type))
        cheaper = cheaper_compare(builder, inst);
    else if (LLVMIsAShuffleVectorInst(inst))
        cheaper = splat_before_absolute(builder, inst);
    if (cheaper)
        LLVMReplaceAllUsesWith(inst, cheaper);
    return cheaper;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) ||
        !function_has_feature(function, "+sse2"))
        return false;
    TargetInfo *target = target_of(analyses, function);
    if (skips_pass(function, "cheapen") || objection_to_target(function, target))
        return false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    bool changed = false;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            changed |= cheapen(builder, target, inst);
    LLVMDisposeBuilder(builder);
    return changed;
}

const IrPass pass_cheapen = {.name = "weft-cheapen", .run_on_function = run};
