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
    unsigned order;     /* an LLVMIntPredicate */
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

static LLVMValueRef with_constant(LLVMBuilderRef b, LLVMOpcode opcode, LLVMValueRef value,
                                  uint64_t number) {
    return LLVMBuildBinOp(b, opcode, value, LLVMConstInt(LLVMTypeOf(value), number, false), "");
}

/* Up to 2^23, integers are exact as reals, and it does not matter whether they are signed. This
 * works on the limit's bits, since a conversion could trap. */
static void round_limit(LLVMBuilderRef b, Range *range) {
    enum { LARGEST_EXPONENT = 23 };
    bool is_single = LLVMGetTypeKind(LLVMTypeOf(range->limit)) == LLVMFloatTypeKind;
    uint64_t width = is_single ? 32 : 64, fraction = is_single ? 23 : 52,
             bias = is_single ? 127 : 1023;
    LLVMTypeRef word = LLVMIntTypeInContext(ir_context(range->limit), (unsigned)width),
                type = LLVMTypeOf(range->step);
    LLVMValueRef bits = LLVMBuildBitCast(b, range->limit, word, "");
    LLVMValueRef digits =
        with_constant(b, LLVMOr, with_constant(b, LLVMAnd, bits, (UINT64_C(1) << fraction) - 1),
                      UINT64_C(1) << fraction);
    LLVMValueRef shifts[] = {LLVMBuildSub(b, LLVMConstInt(word, bias + fraction, false),
                                          with_constant(b, LLVMLShr, bits, fraction), ""),
                             LLVMConstInt(word, width - 1, false)};
    LLVMValueRef shift = ir_build_intrinsic(b, "llvm.umin", &word, 1, shifts, 2);
    /* What is below x is at most x less its last digit. Zero is unusable, so that this is not
     * negative. */
    digits = with_constant(b, LLVMSub, digits, range->order == LLVMIntULT);
    range->limit = LLVMBuildIntCast2(b, LLVMBuildLShr(b, digits, shift, ""), type, false, "");
    range->order = LLVMIntULE;
    LLVMValueRef is_unusable =
        LLVMBuildICmp(b, LLVMIntUGE, with_constant(b, LLVMSub, bits, 1),
                      LLVMConstInt(word, (bias + LARGEST_EXPONENT) << fraction, false), "");
    LLVMValueRef is_large =
        LLVMBuildICmp(b, LLVMIntUGT, LLVMBuildOr(b, range->first, range->step, ""),
                      LLVMConstInt(type, 1 << LARGEST_EXPONENT, false), "");
    range->is_odd = LLVMBuildOr(b, is_large, is_unusable, "");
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

/* A few iterations would notice the division. This may err either way. */
static LLVMValueRef build_is_short(LLVMBuilderRef b, Range range) {
    enum { FEW_TRIPS = 3 };
    LLVMValueRef later =
        LLVMBuildAdd(b, range.first, with_constant(b, LLVMMul, range.step, FEW_TRIPS), "");
    return LLVMBuildICmp(b, inverse_predicate(range.order), later, range.limit, "");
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
    LLVMValueRef is_short = build_is_short(b, range);
    IrLoop *copy = set_copy_apart(&edit, LLVMBuildOr(b, is_short, build_may_wrap(b, range), ""),
                                  "if its trips are few, or cannot be counted");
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
