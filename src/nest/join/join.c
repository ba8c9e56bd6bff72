/* Let two levels share one vector's lanes, by running rows that lie end to end as one.
 *
 *     for (i = 0; i < n; i++)                  for (i = 0; i < (pitch == w ? 1 : n); i++)
 *         for (j = 0; j < w; j++)        =>        for (j = 0; j < (pitch == w ? n * w : w); j++)
 *             a[i * pitch + j] ...                     a[i * pitch + j] ...
 *
 * The first row just goes on past its end, which changes no order and adds no copy of the loop.
 * So this needs no schedule and no guard, and serves a new nest and the source's alike.
 *
 * The rows that `collapse` was split into (directive/loop_shape.c) are joined on the same terms. */
#include "nest/join/join.h"

#include "bridge/diagnostics.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/subscripts.h"
#include "formats/loop_properties.h"
#include "nest/join/positions.h"
#include "report/locations.h"
#include "report/report.h"
#include "target/function_options.h"

enum { MAX_BLOCKS = 32 };
static const char STEERING_PROPERTIES[] =
    "weft.loop.* llvm.loop.vectorize.* llvm.loop.disable_nonforced " LOOP_IS_VECTORIZED;

static bool is_plain_loop(IrLoop *loop) {
    if (!ir_loop_latch(loop) || !ends_only_at_latch(loop) ||
        !LLVMIsABranchInst(latch_branch(loop)) || !LLVMIsConditional(latch_branch(loop)))
        return false;
    LLVMValueRef phi = LLVMGetFirstInstruction(ir_loop_header(loop));
    return LLVMIsAPHINode(phi) && LLVMCountIncoming(phi) == 2;
}

/* The test is `counter < freeze(min(end of the row, end of all))`, or LLVM's form of that. */
static bool join_collapsed_rows(Rows *r) {
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(latch_branch(r->inner)));
    LLVMValueRef end = test ? LLVMIsAFreezeInst(LLVMGetOperand(test, 1)) : NULL;
    LLVMValueRef least = end ? LLVMGetOperand(end, 0) : NULL;
    if (!end || !(ir_calls(least, "llvm.smin") || ir_calls(least, "llvm.umin")))
        return false;
    LLVMValueRef total = LLVMGetOperand(least, is_in(r->outer, LLVMGetOperand(least, 0)));
    LLVMValueRef counter = LLVMGetOperand(test, 0);
    r->flat_counter = LLVMIsABinaryOperator(counter) ? LLVMGetOperand(counter, 0) : counter;
    if (is_in(r->outer, total) || !is_header_phi(r->inner, r->flat_counter))
        return false;
    r->row_start = scev_of(r->evolution, value_on_way_in(r->inner, r->flat_counter));
    if (!can_join(r))
        return false;
    LLVMSetOperand(end, 0, total);
    return true;
}

static Scev *trips_of(const Rows *r, IrLoop *loop, LLVMTypeRef type) {
    Scev *count = back_edges_of_loop(r->evolution, loop).exact;
    if (!count || !scev_is_available_before(r->evolution, count, r->outer))
        return NULL;
    return scev_subtract(r->evolution, scev_extend(r->evolution, count, type, false),
                         scev_of(r->evolution, LLVMConstAllOnes(type)));
}

/* Rows with a border, or of different arrays' lengths, would never pass the test. */
static bool are_gaps_likely_closed(const Rows *r, Analyses *analyses) {
    Nest *nest = nest_new(r->arena, analyses, r->evolution, r->inner);
    vec_each (gap, r->gaps) {
        Polynomial bytes = poly_from_scev(nest, gap, &(PolynomialVec){0});
        if (bytes.is_unknown || poly_typical_value(nest, bytes) != 0)
            return false;
    }
    return true;
}

static void leave_if(LLVMBuilderRef builder, const IrLoop *loop, LLVMValueRef is_done) {
    LLVMValueRef branch = latch_branch(loop);
    bool repeats_if_true = LLVMGetSuccessor(branch, 0) == ir_loop_header(loop);
    LLVMSetCondition(branch, repeats_if_true ? LLVMBuildNot(builder, is_done, "") : is_done);
}

static void lengthen_first_row(const Rows *r, LLVMValueRef before, Scev *rows, Scev *width) {
    LLVMTypeRef type = scev_type(width);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(type));
    LLVMPositionBuilderBefore(builder, before);
    LLVMValueRef gaps = LLVMConstNull(type), columns = scev_expand(r->evolution, width, before);
    vec_each (gap, r->gaps)
        gaps = LLVMBuildOr(builder, scev_expand(r->evolution, gap, before), gaps, "");
    LLVMValueRef all = LLVMBuildMul(builder, scev_expand(r->evolution, rows, before), columns, "");
    LLVMValueRef is_joined =
        LLVMBuildFreeze(builder, LLVMBuildIsNull(builder, gaps, ""), "weft.joined");
    LLVMValueRef trips = LLVMBuildSelect(builder, is_joined, all, columns, "");

    LLVMValueRef first_phi = LLVMGetFirstInstruction(ir_loop_header(r->inner));
    LLVMPositionBuilderBefore(builder, first_phi);
    LLVMValueRef done = LLVMBuildPhi(builder, type, "weft.done");
    LLVMPositionBuilderBefore(builder, latch_branch(r->inner));
    LLVMValueRef next = LLVMBuildNUWAdd(builder, done, LLVMConstInt(type, 1, false), "");
    for (unsigned i = 0; i < 2; i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(first_phi, i);
        LLVMValueRef value = from == ir_loop_latch(r->inner) ? next : LLVMConstNull(type);
        ir_add_incoming(done, value, from);
    }
    leave_if(builder, r->inner, LLVMBuildICmp(builder, LLVMIntEQ, next, trips, ""));

    LLVMValueRef branch = latch_branch(r->outer);
    LLVMPositionBuilderBefore(builder, branch);
    LLVMValueRef leaves = LLVMConstInt(
        LLVMTypeOf(is_joined), LLVMGetSuccessor(branch, 0) != ir_loop_header(r->outer), false);
    LLVMSetCondition(branch,
                     LLVMBuildSelect(builder, is_joined, leaves, LLVMGetCondition(branch), ""));
    LLVMDisposeBuilder(builder);
}

static bool has_property(const IrLoop *loop, const char *names) {
    LLVMMetadataRef id = ir_loop_id(loop);
    for (unsigned i = 1; i < md_count(id); i++) {
        const char *name = md_text(md_operand(md_operand(id, i), 0));
        if (name && is_one_of(name, names))
            return true;
    }
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        if (has_property(ir_loop_child(loop, i), names))
            return true;
    return false;
}

static bool keeps_loop_scalar(LLVMValueRef inst) {
    if (pointer_of(inst))
        return LLVMGetVolatile(inst);
    return ir_has_side_effects(inst) && !ir_calls(inst, "llvm.") && !ir_calls(inst, "sqrt");
}

/* A loop that stays scalar has little to gain. */
static bool may_become_vectors(const Rows *r) {
    each_loop_block (block, r->inner)
        each_ir_inst (inst, block)
            if (keeps_loop_scalar(inst))
                return false;
    return !r->has_recurrence;
}

static bool join_unasked(Rows *r, Analyses *analyses, LLVMValueRef function) {
    LLVMContextRef context = ir_context(function);
    LLVMTypeRef type = LLVMInt64TypeInContext(context);
    if (has_property(r->outer, STEERING_PROPERTIES) ||
        LLVMPointerSize(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function))) != 8)
        return false;
    r->evolution = private_evolution(r->arena, analyses, function);
    Scev *rows = trips_of(r, r->outer, type), *width = rows ? trips_of(r, r->inner, type) : NULL;
    /* A row of a known length is unrolled or vectorized to fit. */
    if (!width || scev_kind(width) == SCEV_CONSTANT)
        return false;
    r->row_start = scev_multiply(r->evolution, scev_iteration(r->evolution, r->outer), width);
    LLVMValueRef before =
        LLVMGetBasicBlockTerminator(ir_immediate_dominator(analyses, ir_loop_header(r->outer)));
    if (!LLVMIsABranchInst(before) || !can_join(r) || !may_become_vectors(r) ||
        !are_gaps_likely_closed(r, analyses) ||
        !bisect_allows(context, "weft-join-rows",
                       arena_format(r->arena, "rows in %s", ir_name(function))))
        return false;
    lengthen_first_row(r, before, rows, width);
    return true;
}

static bool join_rows(Analyses *analyses, IrLoop *outer, bool takes_unasked) {
    IrLoop *loop = ir_loop_child_count(outer) == 1 ? ir_loop_child(outer, 0) : NULL;
    bool is_collapsed = loop_id_property(ir_loop_id(outer), LOOP_ROWS);
    if (!loop || !(is_collapsed || takes_unasked) || ir_loop_block_count(outer) > MAX_BLOCKS ||
        !is_plain_loop(outer) || !is_plain_loop(loop) ||
        loop_id_property(ir_loop_id(loop), LOOP_IS_VECTORIZED))
        return false;
    LLVMValueRef function = ir_loop_function(loop);
    Rows r = {arena_new(), NULL, outer, loop, .budget = EXPRESSION_BUDGET};
    if (is_collapsed)
        r.evolution = private_evolution(r.arena, analyses, function);
    bool is_joined = is_collapsed ? join_collapsed_rows(&r) : join_unasked(&r, analyses, function);
    arena_free(r.arena);
    if (is_joined) {
        emit_llvm_remark(LLVM_REMARK_PASSED, "weft-vectorize", "Joined", ir_loop_location(loop),
                         ir_loop_header(loop), "joined rows that lie end to end into one loop");
        report_remark(loop_report(analyses, loop), ROWS_JOINED);
    }
    return is_joined;
}

static bool join_within(Analyses *analyses, IrLoop *loop, bool takes_unasked) {
    bool has_changed = join_rows(analyses, loop, takes_unasked);
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        has_changed |= join_within(analyses, ir_loop_child(loop, i), takes_unasked);
    return has_changed;
}

bool join_rows_of(LLVMValueRef function, Analyses *analyses, bool takes_unasked) {
    if (!options_of(function).vectorize || skips_pass(function, "join-rows"))
        return false;
    bool has_changed = false;
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        has_changed |=
            join_within(analyses, ir_function_loop(analyses, function, i), takes_unasked);
    return has_changed;
}
