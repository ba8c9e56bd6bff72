/* Keep integer shifts from raising the invalid flag.
 *
 * Before AVX2, x86 shifts lanes left by different counts by making 2^count as a float, converting
 * it and multiplying. That conversion overflows at 31, and at whatever an idle lane holds. -2^31
 * fits, so this makes the negative power instead. */
#include "bridge/ir.h"
#include "bridge/target.h"
#include "repair/repair.h"
#include "target/function_options.h"
#include "target/tested_targets.h"

enum { MANTISSA_BITS = 23, MAX_LANES_IN_VECTOR = 128 };
static const uint64_t MINUS_ONE_AS_FLOAT = 0xbf800000;

static LLVMValueRef splat(LLVMTypeRef type, uint64_t value) {
    LLVMValueRef lanes[MAX_LANES_IN_VECTOR];
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        lanes[i] = LLVMConstInt(LLVMGetElementType(type), value, false);
    return LLVMConstVector(lanes, LLVMGetVectorSize(type));
}

static bool differs_by_lane(LLVMValueRef count) {
    while (LLVMIsAZExtInst(count) || LLVMIsAFreezeInst(count))
        count = LLVMGetOperand(count, 0);
    bool is_splat = LLVMIsAShuffleVectorInst(count);
    for (unsigned i = 0; is_splat && i < LLVMGetNumMaskElements(count); i++)
        is_splat = LLVMGetMaskValue(count, i) == LLVMGetMaskValue(count, 0);
    return !is_splat && !LLVMIsAConstant(count);
}

static LLVMValueRef build_left_shift(LLVMBuilderRef builder, LLVMValueRef value,
                                     LLVMValueRef count) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef reals =
        LLVMVectorType(LLVMFloatTypeInContext(ir_context(value)), LLVMGetVectorSize(type));
    LLVMValueRef bits =
        LLVMBuildAdd(builder, LLVMBuildShl(builder, count, splat(type, MANTISSA_BITS), ""),
                     splat(type, MINUS_ONE_AS_FLOAT), "");
    LLVMValueRef power =
        LLVMBuildFPToSI(builder, LLVMBuildBitCast(builder, bits, reals, ""), type, "");
    return LLVMBuildMul(builder, LLVMBuildNeg(builder, value, ""), power, "");
}

static LLVMValueRef build_reduced(LLVMBuilderRef builder, LLVMValueRef count, unsigned bits) {
    return LLVMBuildAnd(builder, LLVMBuildFreeze(builder, count, ""),
                        splat(LLVMTypeOf(count), bits - 1), "");
}

/* The lower word moves one place first, so that no count reaches 32. */
static LLVMValueRef build_funnel_shift(LLVMBuilderRef builder, LLVMValueRef call, bool is_left) {
    LLVMValueRef upper = LLVMGetOperand(call, 0), lower = LLVMGetOperand(call, 1);
    LLVMValueRef count = build_reduced(builder, LLVMGetOperand(call, 2), 32);
    LLVMValueRef one = splat(LLVMTypeOf(call), 1);
    LLVMValueRef rest = LLVMBuildXor(builder, count, splat(LLVMTypeOf(call), 31), "");
    if (is_left)
        lower = LLVMBuildLShr(builder, lower, one, "");
    else
        upper = LLVMBuildShl(builder, upper, one, "");
    return LLVMBuildOr(builder, build_left_shift(builder, upper, is_left ? count : rest),
                       LLVMBuildLShr(builder, lower, is_left ? rest : count, ""), "");
}

static bool quieten(LLVMBuilderRef builder, LLVMValueRef inst) {
    LLVMTypeRef type = LLVMTypeOf(inst);
    bool is_shift = LLVMGetInstructionOpcode(inst) == LLVMShl;
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind ||
        LLVMGetVectorSize(type) > MAX_LANES_IN_VECTOR ||
        !(is_shift || ir_calls(inst, "llvm.fsh")) ||
        !differs_by_lane(LLVMGetOperand(inst, is_shift ? 1 : 2)))
        return false;
    unsigned bits = LLVMGetIntTypeWidth(LLVMGetElementType(type));
    LLVMPositionBuilderBefore(builder, inst);
    if (is_shift && (bits == 16 || bits == 32))
        LLVMSetOperand(inst, 1, build_reduced(builder, LLVMGetOperand(inst, 1), bits));
    if (bits == 32)
        LLVMReplaceAllUsesWith(
            inst, is_shift
                      ? build_left_shift(builder, LLVMGetOperand(inst, 0), LLVMGetOperand(inst, 1))
                      : build_funnel_shift(builder, inst, ir_calls(inst, "llvm.fshl")));
    return true;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) || !is_for_x86(function) ||
        function_has_feature(function, "+avx2"))
        return false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    bool changed = false;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            changed |= quieten(builder, inst);
    LLVMDisposeBuilder(builder);
    return changed;
}

const IrPass pass_quiet_shifts = {.name = "weft-quiet-shifts", .run_on_function = run};
