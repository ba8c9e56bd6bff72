/* Count the trips of a loop whose counter might step over its limit.
 *
 *                                                  if (n <= SIZE_MAX - 3):
 *     for (size_t i = 0; i < n; i += 3)    =>          for (trip = 0; trip < (n + 2) / 3; trip++)
 *
 * Scalar evolution gives up where the counter could wrap around, where a step could be zero, and
 * where the limit is no integer. */
#include "bridge/ir.h"
#include "depend/latch_tests.h"
#include "vectorize/emit/counter.h"
#include "vectorize/expose/editing.h"

/* The loop goes round while `first + step * iteration` and `limit` are in this order. */
typedef struct {
    Scev *first, *step;
    LLVMValueRef limit; /* an integer, a pointer or a real */
    LLVMIntPredicate order;
} Test;

/* That of `(double)i < limit` and its kin as integers, or else LLVMIntEQ. */
static LLVMIntPredicate order_of_reals(LatchTest test) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(test.limit));
    if ((!LLVMIsASIToFPInst(test.moving) && !LLVMIsAUIToFPInst(test.moving)) ||
        (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(test.moving, 0))) < 32)
        return LLVMIntEQ;
    unsigned order = test.order & LLVMRealORD;
    return order == LLVMRealOLT ? LLVMIntULT : order == LLVMRealOLE ? LLVMIntULE : LLVMIntEQ;
}

static Test read_test(const Edit *edit) {
    LatchTest test = test_at_latch(edit->loop);
    if (!test.compare)
        return (Test){0};
    bool is_real = LLVMIsAFCmpInst(test.compare);
    LLVMIntPredicate order = is_real ? order_of_reals(test) : test.order;
    if (is_equality(order))
        return (Test){0};
    Scev *moving = scev_of(edit->evolution, is_real ? LLVMGetOperand(test.moving, 0) : test.moving);
    Induction counter = induction_of(scev_as_integer(edit->evolution, moving), edit->loop);
    /* The accesses of an innermost loop with a step that is not known would all be gathers. */
    bool is_promising = counter.constant_step == 0
                            ? ir_loop_child_count(edit->loop) > 0
                            : (counter.constant_step > 0) == is_upper_bound(order);
    if (!counter.step || !is_promising || LLVMGetIntTypeWidth(scev_type(counter.step)) > 64 ||
        !scev_is_available_before(edit->evolution, counter.start, edit->loop) ||
        !scev_is_available_before(edit->evolution, counter.step, edit->loop))
        return (Test){0};
    return (Test){counter.start, counter.step, test.limit, order};
}

bool may_step_over_limit(Arena *arena, Analyses *analyses, IrLoop *loop) {
    Edit edit = look_at_loop(arena, analyses, loop);
    LLVMBasicBlockRef way_in = only_way_into(analyses, edit.header);
    Scev *count = back_edges_of_loop(edit.evolution, loop).exact;
    return !(count && scev_is_available_before(edit.evolution, count, loop)) &&
           read_test(&edit).limit && ends_only_at_latch(loop) && way_in &&
           LLVMIsABranchInst(LLVMGetBasicBlockTerminator(way_in));
}

/* The same, as integers ahead of the loop, and counting up. */
typedef struct {
    LLVMValueRef first, step, limit;
    LLVMIntPredicate order;
    LLVMValueRef is_odd; /* if so, these do not describe the loop */
} Range;

static LLVMValueRef build_ahead(const Edit *edit, Scev *value) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(edit->preheader);
    return LLVMBuildFreeze(edit->builder, scev_expand(edit->evolution, value, end), "");
}

/* Up to 2^23, integers are exact as reals, and it does not matter whether they are signed. */
static void round_limit(LLVMBuilderRef b, Range *range) {
    enum { LARGEST = 1 << 23 };
    LLVMTypeRef real = LLVMTypeOf(range->limit), type = LLVMTypeOf(range->step);
    LLVMValueRef zero = LLVMConstNull(real), limit = range->limit;
    LLVMValueRef is_usable =
        LLVMBuildAnd(b, LLVMBuildFCmp(b, LLVMRealOGE, limit, zero, ""),
                     LLVMBuildFCmp(b, LLVMRealOLE, limit, LLVMConstReal(real, LARGEST), ""), "");
    limit = LLVMBuildFreeze(b, LLVMBuildSelect(b, is_usable, limit, zero, ""), "");
    range->limit = LLVMBuildFPToSI(b, limit, type, "");
    if (range->order == LLVMIntULT) {
        LLVMValueRef whole = LLVMBuildSIToFP(b, range->limit, real, "");
        LLVMValueRef has_fraction = LLVMBuildFCmp(b, LLVMRealOLT, whole, limit, "");
        range->limit = LLVMBuildAdd(b, range->limit, LLVMBuildZExt(b, has_fraction, type, ""), "");
    }
    LLVMValueRef is_large =
        LLVMBuildICmp(b, LLVMIntUGT, LLVMBuildOr(b, range->first, range->step, ""),
                      LLVMConstInt(type, LARGEST, false), "");
    range->is_odd = LLVMBuildOr(b, is_large, LLVMBuildNot(b, is_usable, ""), "");
}

static Range build_range(const Edit *edit, Test test) {
    LLVMBuilderRef b = edit->builder;
    Range range = {build_ahead(edit, test.first), build_ahead(edit, test.step),
                   LLVMBuildFreeze(b, test.limit, ""), test.order,
                   LLVMConstNull(LLVMInt1TypeInContext(ir_context(test.limit)))};
    if (type_is_float(LLVMTypeOf(range.limit)))
        round_limit(b, &range);
    else if (type_is_pointer(LLVMTypeOf(range.limit)))
        range.limit = LLVMBuildPtrToInt(b, range.limit, LLVMTypeOf(range.step), "");
    if (is_upper_bound(range.order))
        return range;
    return (Range){LLVMBuildNot(b, range.first, ""), LLVMBuildNeg(b, range.step, ""),
                   LLVMBuildNot(b, range.limit, ""), swapped_predicate(range.order), range.is_odd};
}

static LLVMValueRef build_may_wrap(LLVMBuilderRef b, Range range) {
    LLVMTypeRef type = LLVMTypeOf(range.step);
    bool is_signed = is_signed_order(range.order);
    LLVMValueRef most =
        LLVMConstInt(type, UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type) + is_signed), false);
    LLVMValueRef is_high = LLVMBuildICmp(b, is_signed ? LLVMIntSGT : LLVMIntUGT, range.limit,
                                         LLVMBuildSub(b, most, range.step, ""), "");
    LLVMValueRef stands = LLVMBuildICmp(b, LLVMIntSLE, range.step, LLVMConstNull(type), "");
    return LLVMBuildOr(b, LLVMBuildOr(b, is_high, stands, ""), range.is_odd, "");
}

static LLVMValueRef build_back_edges(LLVMBuilderRef b, Range range) {
    LLVMTypeRef type = LLVMTypeOf(range.step);
    LLVMValueRef one = LLVMConstInt(type, 1, false);
    LLVMValueRef last =
        holds_if_equal(range.order) ? range.limit : LLVMBuildSub(b, range.limit, one, "");
    LLVMValueRef steps = LLVMBuildUDiv(b, LLVMBuildSub(b, last, range.first, ""), range.step, "");
    LLVMValueRef goes_round = LLVMBuildICmp(b, range.order, range.first, range.limit, "");
    return LLVMBuildSelect(b, goes_round, LLVMBuildAdd(b, steps, one, ""), LLVMConstNull(type), "");
}

LLVMBasicBlockRef count_trips(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival) {
    (void)has_rival;
    Edit edit = look_at_loop(arena, analyses, loop);
    Test test = read_test(&edit);
    start_editing(&edit);
    LLVMBuilderRef b = edit.builder;
    Range range = build_range(&edit, test);
    IrLoop *copy =
        set_copy_apart(&edit, build_may_wrap(b, range), "if its trips cannot be counted");
    ir_loop_set_id(copy, without_requests(ir_context(range.step), ir_loop_id(copy)));

    LLVMTypeRef type = LLVMTypeOf(range.step);
    LLVMValueRef back_edges = build_back_edges(b, range);
    LLVMValueRef trip = add_carried(&edit, LLVMConstNull(type));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(edit.latch);
    LLVMPositionBuilderBefore(b, branch);
    set_value_at_latch(&edit, trip, LLVMBuildAdd(b, trip, LLVMConstInt(type, 1, false), ""));
    LLVMIntPredicate taken = LLVMGetSuccessor(branch, 0) == edit.header ? LLVMIntNE : LLVMIntEQ;
    LLVMSetCondition(branch, LLVMBuildICmp(b, taken, trip, back_edges, ""));
    return finish_editing(&edit);
}
