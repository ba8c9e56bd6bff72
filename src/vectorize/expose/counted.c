/* Count the trips of a loop whose counter might step over its limit.
 *
 *                                                  if (n <= SIZE_MAX - 3):
 *     for (size_t i = 0; i < n; i += 3)    =>          for (trip = 0; trip < (n + 2) / 3; trip++)
 *
 * Scalar evolution gives up where the counter could wrap around, or a step could be zero. */
#include "bridge/ir.h"
#include "formats/loop_properties.h"
#include "vectorize/emit/counter.h"
#include "vectorize/expose/editing.h"

/* The loop goes round while `first + step * iteration` and `limit` are in this order. */
typedef struct {
    Scev *first, *step;
    LLVMValueRef limit;
    LLVMIntPredicate order;
} Test;

static Test read_test(const Edit *edit) {
    LLVMValueRef branch = edit->latch ? LLVMGetBasicBlockTerminator(edit->latch) : NULL;
    if (!branch || !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        !LLVMIsAICmpInst(LLVMGetCondition(branch)))
        return (Test){0};
    LLVMValueRef compare = LLVMGetCondition(branch);
    bool is_swapped = is_in(edit->loop, LLVMGetOperand(compare, 1));
    LLVMValueRef limit = LLVMGetOperand(compare, !is_swapped);
    LLVMIntPredicate order = LLVMGetICmpPredicate(compare);
    order = is_swapped ? swapped_predicate(order) : order;
    order = LLVMGetSuccessor(branch, 0) == edit->header ? order : inverse_predicate(order);
    if (!is_upper_bound(order) || is_in(edit->loop, limit) || !type_is_integer(LLVMTypeOf(limit)) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(limit)) > 64)
        return (Test){0};
    Induction counter =
        induction_of(scev_of(edit->evolution, LLVMGetOperand(compare, is_swapped)), edit->loop);
    /* The accesses of an innermost loop with a step that is not known would all be gathers. */
    bool is_promising = counter.constant_step > 0 ||
                        (counter.constant_step == 0 && ir_loop_child_count(edit->loop) > 0);
    if (!counter.step || !is_promising ||
        !scev_is_available_before(edit->evolution, counter.start, edit->loop) ||
        !scev_is_available_before(edit->evolution, counter.step, edit->loop))
        return (Test){0};
    return (Test){counter.start, counter.step, limit, order};
}

bool may_step_over_limit(Arena *arena, Analyses *analyses, IrLoop *loop) {
    Edit edit = look_at_loop(arena, analyses, loop);
    LLVMBasicBlockRef way_in = only_way_into(analyses, edit.header);
    Scev *count = back_edges_of_loop(edit.evolution, loop).exact;
    return !(count && scev_is_available_before(edit.evolution, count, loop)) &&
           read_test(&edit).limit && ends_only_at_latch(loop) && way_in &&
           LLVMIsABranchInst(LLVMGetBasicBlockTerminator(way_in));
}

static LLVMValueRef build_ahead(const Edit *edit, Scev *value) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(edit->preheader);
    return LLVMBuildFreeze(edit->builder, scev_expand(edit->evolution, value, end), "");
}

static LLVMValueRef build_may_wrap(LLVMBuilderRef b, Test test, LLVMValueRef step) {
    LLVMTypeRef type = LLVMTypeOf(step);
    bool is_signed = is_signed_order(test.order);
    LLVMValueRef most =
        LLVMConstInt(type, UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type) + is_signed), false);
    LLVMValueRef is_high = LLVMBuildICmp(b, is_signed ? LLVMIntSGT : LLVMIntUGT, test.limit,
                                         LLVMBuildSub(b, most, step, ""), "");
    return LLVMBuildOr(b, is_high, LLVMBuildICmp(b, LLVMIntSLE, step, LLVMConstNull(type), ""), "");
}

static LLVMValueRef build_back_edges(LLVMBuilderRef b, Test test, LLVMValueRef first,
                                     LLVMValueRef step) {
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(step)), one = LLVMConstInt(LLVMTypeOf(step), 1, 0);
    LLVMValueRef last =
        holds_if_equal(test.order) ? test.limit : LLVMBuildSub(b, test.limit, one, "");
    LLVMValueRef steps = LLVMBuildUDiv(b, LLVMBuildSub(b, last, first, ""), step, "");
    LLVMValueRef goes_round = LLVMBuildICmp(b, test.order, first, test.limit, "");
    return LLVMBuildSelect(b, goes_round, LLVMBuildAdd(b, steps, one, ""), zero, "");
}

LLVMBasicBlockRef count_trips(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival) {
    (void)has_rival;
    Edit edit = look_at_loop(arena, analyses, loop);
    Test test = read_test(&edit);
    start_editing(&edit);
    LLVMBuilderRef b = edit.builder;
    LLVMValueRef first = build_ahead(&edit, test.first), step = build_ahead(&edit, test.step);
    test.limit = LLVMBuildFreeze(b, test.limit, "");
    IrLoop *copy = set_copy_apart(&edit, build_may_wrap(b, test, step),
                                  "if its counter could wrap around or stand still");
    ir_loop_set_id(copy, without_requests(ir_context(step), ir_loop_id(copy)));

    LLVMTypeRef type = LLVMTypeOf(step);
    LLVMValueRef back_edges = build_back_edges(b, test, first, step);
    LLVMValueRef trip = add_carried(&edit, LLVMConstNull(type));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(edit.latch);
    LLVMPositionBuilderBefore(b, branch);
    set_value_at_latch(&edit, trip, LLVMBuildAdd(b, trip, LLVMConstInt(type, 1, false), ""));
    LLVMIntPredicate taken = LLVMGetSuccessor(branch, 0) == edit.header ? LLVMIntNE : LLVMIntEQ;
    LLVMSetCondition(branch, LLVMBuildICmp(b, taken, trip, back_edges, ""));
    return finish_editing(&edit);
}
