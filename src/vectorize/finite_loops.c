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
#include "counters/widening.h"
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

static bool mark_loop(Analyses *analyses, IrLoop *loop) {
    LLVMValueRef extension = find_narrow_counter(analyses, loop);
    if (!extension || !must_end(analyses, loop))
        return false;
    LLVMContextRef context = ir_context(extension);
    md_attach(widen_counter(extension), md_kind(context, MARK),
              LLVMMDNodeInContext2(context, NULL, 0));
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
            if (md_attached(inst, kind))
                vec_push(arena, &sums, inst);
    vec_each (sum, sums)
        narrow_counter(analyses, sum);
    arena_free(arena);
    return true;
}

const IrPass pass_finite_loops = {.name = "weft-finite-loops", .run_on_function = run};
const IrPass pass_finite_loops_undone = {.name = "weft-finite-loops-undone",
                                         .run_on_function = undo};
