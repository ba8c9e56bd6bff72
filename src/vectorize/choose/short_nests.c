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
#include "depend/unset.h"
#include "report/vector_remarks.h"
#include "tiny/tiny_nests.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/emitter.h"

/* A loop whose vector code pays from so few trips has no use for a scalar copy up to seven. */
enum { MOST_TRIPS_IN_VECTORS = 4 };
enum { MOST_TRIPS_AS_SCALARS = 8 };

/* The outermost loop that holds nothing but the way to the plan's, and does not change its length.
 */
static IrLoop *find_nest(const Plan *plan) {
    IrLoop *nest = NULL;
    for (IrLoop *loop = ir_loop_parent(plan->loop);
         loop && ir_loop_child_count(loop) == 1 && is_small_and_plain(loop) &&
         scev_is_available_before(plan->evolution, plan->back_edges, loop) &&
         !may_have_unset_trips(plan->analyses, plan->loop, loop) &&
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

void set_short_nest_apart(const Verdict *verdict) {
    const Plan *plan = verdict->plan;
    const Entry *entry = &verdict->candidates.items[0].entry;
    bool is_wanted = entry->least_light_trips > 1 && !verdict->request.is_among_many &&
                     !ir_has_attribute(plan->function, "optsize");
    if (is_wanted && entry->least_light_trips > MOST_TRIPS_IN_VECTORS)
        set_tiny_nest_apart(plan->analyses, plan->loop);
    IrLoop *nest = is_wanted ? find_nest(plan) : NULL;
    if (!nest)
        return;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_isolate(plan->analyses, nest));
    IrLoop *copy = copy_nest(plan->analyses, nest, build_is_short(plan, entry, nest, branch));
    report_remark(report_origin(loop_report(plan->analyses, copy), FROM_VERSIONING, 2), SHORT_NEST);

    /* LLVM may have narrower vectors for the lengths that Weft's do not reach. */
    if (ir_loop_child_count(plan->loop) == 0 && !is_directed(&verdict->request) &&
        entry->least_trips > MOST_TRIPS_AS_SCALARS)
        return;
    for (; nest != plan->loop; nest = ir_loop_child(nest, 0))
        copy = ir_loop_child(copy, 0);
    report_as_remainder(loop_report(plan->analyses, copy));
    LLVMMetadataRef id = without_requests(plan->context, ir_loop_id(copy));
    ir_loop_set_id(copy, loop_id_with(plan->context, id, "llvm.loop.unroll.disable", NULL, 0));
}
