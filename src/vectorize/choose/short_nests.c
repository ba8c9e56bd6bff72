/* Give the loops around a vectorized one a copy of their own, for when it is short.
 *
 *     for (i...)                          if (n is small)
 *         for (j = 0; j < n; j++)   =>        the nest as it was
 *                                         else the nest, with vector loops
 *
 * LLVM moves all that prepares for the vector loops out of the nest, and so ahead of the test that
 * skips them. For a product of 2 by 2 matrices that takes longer than the work. */
#include "vectorize/choose/short_nests.h"

#include "bridge/rewrite.h"
#include "depend/loops.h"
#include "report/vector_remarks.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/emitter.h"

enum { MAX_COPIED = 300 }; /* instructions */

static bool is_small_and_plain(const IrLoop *loop) {
    unsigned size = 0;
    for (unsigned i = 0; i < ir_loop_block_count(loop) && size <= MAX_COPIED; i++) {
        LLVMBasicBlockRef block = ir_loop_block(loop, i);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(terminator) && !LLVMIsASwitchInst(terminator))
            return false;
        /* Beside a call, the preparations are nothing. */
        each_ir_inst (inst, block) {
            if (LLVMIsACallInst(inst) && !ir_calls(inst, "llvm."))
                return false;
            size++;
        }
    }
    return size <= MAX_COPIED;
}

/* The outermost loop that holds nothing but the way to the plan's, and does not change its length.
 */
static IrLoop *find_nest(const Plan *plan) {
    IrLoop *nest = NULL;
    for (IrLoop *loop = ir_loop_parent(plan->loop);
         loop && ir_loop_child_count(loop) == 1 && is_small_and_plain(loop) &&
         scev_is_available_before(plan->evolution, plan->back_edges, loop) &&
         only_way_into(plan->analyses, ir_loop_header(loop));
         loop = ir_loop_parent(loop))
        nest = loop;
    return nest;
}

static LLVMValueRef expand_count(const Plan *plan, LLVMBuilderRef builder, Scev *count,
                                 LLVMValueRef before) {
    LLVMValueRef value = LLVMBuildFreeze(builder, scev_expand(plan->evolution, count, before), "");
    return LLVMBuildZExtOrBitCast(builder, value, int_type(plan, 64), "");
}

static LLVMValueRef build_is_short(const Plan *plan, const Entry *entry, IrLoop *nest,
                                   LLVMValueRef before) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(plan->context);
    LLVMPositionBuilderBefore(builder, before);
    LLVMValueRef trips =
        LLVMBuildAdd(builder, expand_count(plan, builder, plan->back_edges, before),
                     const_int(int_type(plan, 64), plan->ends_at_latch), "");
    Scev *inner = entry->inner_back_edges;
    bool knows_inner = inner && scev_is_available_before(plan->evolution, inner, nest);
    LLVMValueRef is_long = build_is_long_enough(
        builder, entry, trips, knows_inner ? expand_count(plan, builder, inner, before) : NULL);
    LLVMValueRef is_short = LLVMBuildNot(builder, is_long, "weft.short");
    LLVMDisposeBuilder(builder);
    return is_short;
}

static void describe_copy(Analyses *analyses, IrLoop *original, IrLoop *copy) {
    Holder holder = loop_holder(analyses, copy);
    Report *report = report_copy(loop_report(analyses, original));
    if (report)
        holder.kind->set(holder, report);
    report_forget_remarks(report);
    for (unsigned i = 0; i < ir_loop_child_count(copy); i++)
        describe_copy(analyses, ir_loop_child(original, i), ir_loop_child(copy, i));
}

void set_short_nest_apart(const Verdict *verdict) {
    const Plan *plan = verdict->plan;
    const Entry *entry = &verdict->candidates.items[0].entry;
    bool is_wanted = entry->least_light_trips > 1 && !verdict->request.is_among_many &&
                     !ir_has_attribute(plan->function, "optsize");
    IrLoop *nest = is_wanted ? find_nest(plan) : NULL;
    if (!nest)
        return;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_isolate(plan->analyses, nest));
    IrLoop *copy = ir_loop_version(plan->analyses, nest, build_is_short(plan, entry, nest, branch));
    describe_copy(plan->analyses, nest, copy);
    report_remark(report_origin(loop_report(plan->analyses, copy), FROM_VERSIONING, 2), SHORT_NEST);

    for (; nest != plan->loop; nest = ir_loop_child(nest, 0))
        copy = ir_loop_child(copy, 0);
    report_as_remainder(loop_report(plan->analyses, copy));
    LLVMMetadataRef id = without_requests(plan->context, ir_loop_id(copy));
    ir_loop_set_id(copy, loop_id_with(plan->context, id, "llvm.loop.unroll.disable", NULL, 0));
}
