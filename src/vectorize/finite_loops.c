/* Tell scalar evolution that a narrow counter does not wrap on its way to a wide limit.
 *
 *     for (unsigned i = 0; i < v.size(); i++)
 *
 * If it did, it would come round to values that have all passed the test, and the loop would never
 * end. C11 and C++ forbid that of a loop which does nothing but compute.
 *
 * The change is taken back in a function that Weft has left as it was. */
#include "vectorize/finite_loops.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/latch_tests.h"
#include "target/function_options.h"

static const char MARK[] = "weft.finite";

static bool only_computes(Analyses *analyses, LLVMValueRef inst) {
    LLVMValueRef callee = LLVMIsACallInst(inst) ? ir_callee(inst) : NULL;
    if (callee && (LLVMIsAIntrinsicInst(inst) || ir_library_function(analyses, inst)))
        return ir_has_attribute(callee, "willreturn") && !LLVMIsAMemIntrinsic(inst);
    return is_simple_access(inst) || !ir_has_side_effects(inst);
}

static bool must_end(Analyses *analyses, IrLoop *loop) {
    if (!loop_id_property(ir_loop_id(loop), "llvm.loop.mustprogress") || !ends_only_at_latch(loop))
        return false;
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (!only_computes(analyses, inst))
                return false;
    return true;
}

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

static void set_no_wrap(LLVMValueRef next, LLVMValueRef extension, bool is_set) {
    (LLVMIsASExtInst(extension) ? LLVMSetNSW : LLVMSetNUW)(next, is_set);
}

/* (long)(i + 1) => (long)i + 1, since scalar evolution does not see through the first. */
static void extend_first(LLVMValueRef extension, LLVMValueRef next) {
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
    md_attach(sum, md_kind(context, MARK), LLVMMDNodeInContext2(context, NULL, 0));
}

static void extend_last(LLVMValueRef sum) {
    LLVMValueRef extension = LLVMGetOperand(sum, 0);
    LLVMValueRef next = LLVMIsACastInst(extension) ? LLVMGetPreviousInstruction(extension) : NULL;
    if (!is_increment(next) || ir_only_user(extension) != sum || step_of(next) != step_of(sum) ||
        LLVMGetOperand(next, 0) != LLVMGetOperand(extension, 0))
        return;
    set_no_wrap(next, extension, false);
    LLVMSetOperand(extension, 0, next);
    LLVMReplaceAllUsesWith(sum, extension);
    LLVMInstructionEraseFromParent(sum);
}

static bool mark_loop(Analyses *analyses, IrLoop *loop) {
    LatchTest test = test_at_latch(loop);
    if (!test.moving || !LLVMIsAICmpInst(test.compare) || !is_upper_bound(test.order) ||
        !type_is_integer(LLVMTypeOf(test.moving)) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(test.moving)) > 64)
        return false;
    bool is_signed = LLVMIsASExtInst(test.moving);
    if (is_signed ? !is_signed_order(test.order) : !LLVMIsAZExtInst(test.moving))
        return false;
    LLVMValueRef next = LLVMGetOperand(test.moving, 0), phi = counter_stepped_by(loop, next);
    if (!phi || (is_signed ? LLVMGetNSW : LLVMGetNUW)(next) || !must_end(analyses, loop) ||
        !starts_below(evolution_of(analyses, ir_loop_function(loop)), loop, test, phi))
        return false;
    extend_first(test.moving, next);
    return true;
}

bool mark_finite_loops(LLVMValueRef function, Analyses *analyses) {
    Arena *arena = arena_new();
    IrLoopVec loops = all_loops(arena, analyses, function);
    bool has_marked = false;
    vec_each (loop, loops)
        has_marked |= mark_loop(analyses, loop);
    arena_free(arena);
    if (has_marked)
        evolution_discard(analyses, function);
    return has_marked;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!options_of(function).vectorize || skips_pass(function, "finite-loops") ||
        !mark_finite_loops(function, analyses))
        return false;
    ir_set_string_attribute(function, MARK, "");
    return true;
}

static bool undo(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    if (!ir_string_attribute(function, MARK))
        return false;
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, MARK, sizeof MARK - 1);
    if (ir_string_attribute(function, VECTORIZED_ATTRIBUTE))
        return false;
    Arena *arena = arena_new();
    ValueVec sums = {0};
    unsigned kind = md_kind(ir_context(function), MARK);
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (md_attached(inst, kind) && is_increment(inst))
                vec_push(arena, &sums, inst);
    vec_each (sum, sums)
        extend_last(sum);
    arena_free(arena);
    return true;
}

const IrPass pass_finite_loops = {.name = "weft-finite-loops", .run_on_function = run};
const IrPass pass_finite_loops_undone = {.name = "weft-finite-loops-undone",
                                         .run_on_function = undo};
