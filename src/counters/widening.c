#include "counters/widening.h"

#include "depend/latch_tests.h"

static bool is_increment(LLVMValueRef value) {
    return ir_has_opcode(value, LLVMAdd) && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

static int64_t step_of(LLVMValueRef increment) {
    return LLVMConstIntGetSExtValue(LLVMGetOperand(increment, 1));
}

/* A step that is a power of two leads round to the start again. */
static LLVMValueRef counter_stepped_by(const IrLoop *loop, LLVMValueRef next) {
    if (!is_increment(next) || step_of(next) <= 0 || !is_low_mask(step_of(next) - 1))
        return NULL;
    LLVMValueRef phi = LLVMGetOperand(next, 0);
    return is_header_phi(loop, phi) && value_at_latch(loop, phi) == next ? phi : NULL;
}

/* The first value is not tested at the latch, and may be the one that is too high. */
static bool starts_below(Evolution *evolution, IrLoop *loop, LatchTest test, LLVMValueRef phi) {
    Scev *start = induction_of(scev_of(evolution, phi), loop).start;
    Scev *limit = scev_of(evolution, test.limit);
    if (!start)
        return false;
    start = scev_extend(evolution, start, scev_type(limit), LLVMIsASExtInst(test.moving));
    int64_t least, greatest, half = INT64_C(1) << (LLVMGetIntTypeWidth(LLVMTypeOf(phi)) - 1);
    int64_t step = step_of(value_at_latch(loop, phi));
    return (scev_signed_range(evolution, start, &least, &greatest) && greatest < half - step) ||
           scev_holds_on_entry(evolution, loop, test.order, start, limit);
}

LLVMValueRef find_narrow_counter(Analyses *analyses, IrLoop *loop) {
    LatchTest test = test_at_latch(loop);
    if (!test.moving || !LLVMIsAICmpInst(test.compare) || !is_upper_bound(test.order) ||
        !type_is_integer(LLVMTypeOf(test.moving)) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(test.moving)) > 64)
        return NULL;
    bool is_signed = LLVMIsASExtInst(test.moving);
    if (is_signed ? !is_signed_order(test.order) : !LLVMIsAZExtInst(test.moving))
        return NULL;
    LLVMValueRef next = LLVMGetOperand(test.moving, 0), phi = counter_stepped_by(loop, next);
    bool may_wrap = phi && !(is_signed ? LLVMGetNSW : LLVMGetNUW)(next);
    return may_wrap && starts_below(evolution_of(analyses, ir_loop_function(loop)), loop, test, phi)
               ? test.moving
               : NULL;
}

int64_t greatest_safe_limit(LLVMValueRef extension) {
    LLVMValueRef next = LLVMGetOperand(extension, 0);
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(next)) - (LLVMIsASExtInst(extension) != NULL);
    return (int64_t)((UINT64_C(1) << bits) - 1) - step_of(next);
}

static void set_no_wrap(LLVMValueRef next, LLVMValueRef extension, bool is_set) {
    (LLVMIsASExtInst(extension) ? LLVMSetNSW : LLVMSetNUW)(next, is_set);
}

LLVMValueRef widen_counter(LLVMValueRef extension) {
    LLVMValueRef next = LLVMGetOperand(extension, 0);
    LLVMContextRef context = ir_context(next);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(extension));
    LLVMValueRef step = LLVMConstInt(LLVMTypeOf(extension), step_of(next), false);
    LLVMValueRef sum = LLVMBuildNSWAdd(builder, extension, step, "");
    LLVMDisposeBuilder(builder);
    LLVMReplaceAllUsesWith(extension, sum);
    LLVMSetOperand(sum, 0, extension);
    LLVMSetOperand(extension, 0, LLVMGetOperand(next, 0));
    set_no_wrap(next, extension, true);
    return sum;
}

static bool comes_before(Analyses *analyses, LLVMValueRef first, LLVMValueRef second) {
    if (LLVMGetInstructionParent(first) != LLVMGetInstructionParent(second))
        return ir_dominates(analyses, LLVMGetInstructionParent(first),
                            LLVMGetInstructionParent(second));
    while (first && first != second)
        first = LLVMGetNextInstruction(first);
    return first;
}

void narrow_counter(Analyses *analyses, LLVMValueRef sum) {
    LLVMValueRef extension = is_increment(sum) ? LLVMIsACastInst(LLVMGetOperand(sum, 0)) : NULL;
    LLVMValueRef phi = extension ? LLVMIsAPHINode(LLVMGetOperand(extension, 0)) : NULL;
    IrLoop *loop = phi ? ir_loop_of_block(analyses, LLVMGetInstructionParent(phi)) : NULL;
    LLVMValueRef next =
        loop && is_header_phi(loop, phi) && ir_loop_latch(loop) ? value_at_latch(loop, phi) : NULL;
    if (!next || counter_stepped_by(loop, next) != phi || step_of(next) != step_of(sum) ||
        ir_only_user(extension) != sum || !comes_before(analyses, next, extension))
        return;
    set_no_wrap(next, extension, false);
    LLVMSetOperand(extension, 0, next);
    LLVMReplaceAllUsesWith(sum, extension);
    LLVMInstructionEraseFromParent(sum);
}
