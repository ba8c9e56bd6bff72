#include "vectorize/analysis/spans.h"

#include "plan/match.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/cache.h"
#include "vectorize/analysis/shapes.h"
#include "vectorize/analysis/trips.h"

#include <stdlib.h>

/* A short stride times the length of a span stays well within 32 bits, and any other within 64. */
enum { LONGEST_SPAN = 1 << 20, SHORT_LANE_STRIDE = 1 << 20, SHORT_TRIP_STRIDE = 1 << 10 };
static const int64_t LONGEST_STRIDE = INT64_C(1) << 40;

Span span_of_lanes(Builder b) {
    return (Span){.at = {.b = b}, .is_bounded = plan_bool(b.plan, true)};
}

static Inst *build_frozen(Builder *b, Inst *value) {
    return build_inst(b, OP_FREEZE, value->type, value, NULL, NULL);
}

bool find_span_of_trips(Span *span, Plan *plan, const Region *loop) {
    *span = (Span){.at = {.b = builder_at_end(plan, loop->preheader), .loop = loop}};
    Builder *b = &span->at.b;
    vec_each (exit, trips_of(plan, loop)->exits) {
        Inst *first = is_uniform(exit.tested) ? rebuild(&span->at, exit.tested) : NULL;
        if (!first || !is_uniform(exit.bound) || type_bits(plan, first->type) < 32)
            continue;
        Inst *back_edges = build_back_edges_left(b, &exit, first);
        span->back_edges = build_frozen(b, back_edges);
        span->is_bounded = build_icmp(b, LLVMIntULE, span->back_edges,
                                      plan_int(plan, back_edges->type, LONGEST_SPAN));
        return true;
    }
    return false;
}

static Inst *build_distance(Span *span, LLVMTypeRef type, int64_t stride) {
    Builder *b = &span->at.b;
    Inst *steps =
        span->at.loop
            ? build_resize(b, span->back_edges, type)
            : build_binary_int(b, OP_SUB, build_inst(b, OP_LANE_COUNT, type, NULL, NULL, NULL), 1);
    return build_binary_int(b, OP_MUL, steps, stride);
}

static void require(Span *span, Ends *ends, Inst *condition) {
    ends->holds = build_mask_and(&span->at.b, ends->holds, condition);
}

static Inst *build_in_order(Builder *b, Inst *first, Inst *last, int64_t stride, Op extension) {
    return build_icmp(b, extension == OP_SEXT ? LLVMIntSLE : LLVMIntULE, stride > 0 ? first : last,
                      stride > 0 ? last : first);
}

/* This also rules out wrapping between the two ends: a narrow value is measured in 64 bits, and the
 * ends of a wide one must be in order. */
static void require_full_distance(Span *span, Ends *ends, Op extension) {
    Builder *b = &span->at.b;
    LLVMTypeRef wide = int_type(b->plan, 64);
    Inst *distance = build_binary(b, OP_SUB, build_cast(b, extension, ends->last, wide),
                                  build_cast(b, extension, ends->first, wide));
    require(span, ends,
            build_icmp(b, LLVMIntEQ, distance, build_distance(span, wide, ends->stride)));
    if (ends->first->type == wide)
        require(span, ends, build_in_order(b, ends->first, ends->last, ends->stride, extension));
}

static bool is_short(const Span *span, const Ends *ends) {
    return type_bits(span->at.b.plan, ends->first->type) >= 32 &&
           llabs(ends->stride) <= (span->at.loop ? SHORT_TRIP_STRIDE : SHORT_LANE_STRIDE);
}

/* The same for ends that are known to be that far apart, modulo the type's range: one compare. */
static void require_no_wrap(Span *span, Ends *ends, Op extension) {
    if (ends->stride == 0)
        return;
    if (!is_short(span, ends)) {
        require_full_distance(span, ends, extension);
        return;
    }
    Builder *b = &span->at.b;
    LLVMTypeRef type = ends->first->type;
    int64_t greatest = extension == OP_SEXT ? INT64_MAX >> (64 - type_bits(b->plan, type)) : -1;
    Inst *limit =
        build_binary(b, OP_SUB, plan_int(b->plan, type, ends->stride > 0 ? greatest : ~greatest),
                     build_distance(span, type, ends->stride));
    require(span, ends, build_in_order(b, ends->first, limit, ends->stride, extension));
}

/* Tests that `moving predicate fixed` throughout. Poison if either is. */
static Inst *build_compare(Span *span, LLVMIntPredicate predicate, Inst *left, Inst *right) {
    Builder *b = &span->at.b;
    const Ends *sides[] = {find_ends(span, left), find_ends(span, right)};
    if (!sides[0] || !sides[1] || (sides[0]->stride != 0 && sides[1]->stride != 0))
        return NULL;
    unsigned side = sides[0]->stride == 0 && sides[1]->stride != 0;
    Ends moving = *sides[side];
    Inst *fixed = sides[!side]->first;
    predicate = side ? swapped_predicate(predicate) : predicate;
    require(span, &moving, sides[!side]->holds);
    if (predicate == LLVMIntEQ || (predicate == LLVMIntNE && !is_short(span, &moving)))
        return NULL;
    if (predicate == LLVMIntNE) {
        Inst *gap = build_binary(b, OP_SUB, fixed, moving.stride > 0 ? moving.first : moving.last);
        return build_mask_and(
            b, moving.holds,
            build_icmp(b, LLVMIntUGT, gap, build_distance(span, gap->type, llabs(moving.stride))));
    }
    require_no_wrap(span, &moving, is_signed_order(predicate) ? OP_SEXT : OP_ZEXT);
    Inst *nearest = is_upper_bound(predicate) == (moving.stride > 0) ? moving.last : moving.first;
    return build_mask_and(b, moving.holds, build_icmp(b, predicate, nearest, fixed));
}

static Inst *build_outcome_of_compare(Span *span, const Inst *compare, bool outcome) {
    return build_compare(span, outcome ? compare->detail : inverse_predicate(compare->detail),
                         operand(compare, 0), operand(compare, 1));
}

/* A select, minimum or maximum between something that moves and a border. */
static bool find_ends_of_clamp(Span *span, Inst *clamp, Ends *ends) {
    static const struct {
        const char *name;
        LLVMIntPredicate keeps;
    } extremes[] = {{"llvm.smin", LLVMIntSLE},
                    {"llvm.smax", LLVMIntSGE},
                    {"llvm.umin", LLVMIntULE},
                    {"llvm.umax", LLVMIntUGE}};
    unsigned first = clamp->op == OP_SELECT;
    if (clamp->operands.count != first + 2)
        return false;
    const Ends *sides[] = {find_ends(span, operand(clamp, first)),
                           find_ends(span, operand(clamp, first + 1))};
    unsigned side = sides[0] && sides[0]->stride == 0;
    if (!sides[0] || !sides[1] || sides[!side]->stride != 0)
        return false;
    Inst *is_kept = NULL;
    if (first && operand(clamp, 0)->op == OP_ICMP && !is_equality(operand(clamp, 0)->detail))
        is_kept = build_outcome_of_compare(span, operand(clamp, 0), side == 0);
    for (unsigned i = 0; i < COUNT_OF(extremes); i++)
        if (is_intrinsic(clamp, extremes[i].name))
            is_kept =
                build_compare(span, extremes[i].keeps, operand(clamp, side), operand(clamp, !side));
    if (!is_kept)
        return false;
    *ends = *sides[side];
    ends->holds = first ? build_mask_and(&span->at.b, is_kept, ends->holds) : is_kept;
    return true;
}

static bool is_low_bit_mask(int64_t mask) {
    return mask >= 15 && is_low_mask(mask);
}

/* Sets the stride that the result is guessed to have, and which way the check extends. Exact
 * operations need no check. */
static bool stride_after(const Inst *inst, Ends left, Ends right, int64_t *stride, Op *check) {
    int64_t constant = 0;
    bool has_constant = inst->operands.count > 1 && is_constant(operand(inst, 1), &constant);
    *stride = left.stride;
    *check = NO_EXTENSION;
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
        *stride += inst->op == OP_ADD ? right.stride : -right.stride;
        return true;
    case OP_MUL:
        return has_constant && !__builtin_mul_overflow(left.stride, constant, stride);
    case OP_SHL:
        return has_constant && constant >= 0 && constant < 63 &&
               !__builtin_mul_overflow(left.stride, INT64_C(1) << constant, stride);
    case OP_TRUNC:
    case OP_FREEZE:
        return true;
    case OP_SEXT:
    case OP_ZEXT:
        *check = inst->op;
        return true;
    case OP_ASHR:
    case OP_LSHR:
        if (!has_constant || constant < 1 || constant > 62)
            return false;
        *stride = left.stride >> constant;
        *check = inst->op == OP_ASHR ? OP_SEXT : OP_ZEXT;
        return left.stride % (INT64_C(1) << constant) == 0;
    case OP_AND:
        *check = OP_ZEXT;
        return has_constant && is_low_bit_mask(constant);
    case OP_UREM:
    case OP_SREM:
        *check = inst->op == OP_SREM ? OP_SEXT : OP_ZEXT;
        return right.stride == 0;
    default:
        return false;
    }
}

static Inst *apply(Builder *b, const Inst *inst, Inst *left, Inst *right) {
    return build_inst(b, inst->op, inst->type, left, right, NULL);
}

static bool find_ends_of_arithmetic(Span *span, const Inst *value, Ends *ends) {
    Builder *b = &span->at.b;
    Ends sides[2] = {0};
    for (unsigned i = 0; i < value->operands.count; i++) {
        const Ends *side = i < COUNT_OF(sides) ? find_ends(span, operand(value, i)) : NULL;
        if (!side)
            return false;
        sides[i] = *side;
    }
    Ends left = sides[0], right = sides[1];
    Op check;
    if (!stride_after(value, left, right, &ends->stride, &check))
        return false;
    if (right.holds)
        require(span, &left, right.holds);
    /* A remainder that the source would not take must not be the one that traps. */
    if (op_is(value->op, DIVIDES)) {
        Inst *divisor = span->at.loop ? build_frozen(b, right.first) : right.first;
        Inst *is_positive = build_icmp(b, LLVMIntSGT, divisor, plan_int(b->plan, value->type, 0));
        require(span, &left, is_positive);
        right.first = right.last =
            build_select(b, is_positive, divisor, plan_int(b->plan, value->type, 1));
    }
    if (op_is(value->op, DIVIDES | CAST) && check != NO_EXTENSION)
        require_no_wrap(span, &left, check);
    ends->first = apply(b, value, left.first, right.first);
    ends->last = apply(b, value, left.last, right.last);
    ends->holds = left.holds;
    if (check != NO_EXTENSION && !op_is(value->op, CAST))
        require_full_distance(span, ends, check);
    return true;
}

static bool find_stride(Span *span, Inst *value, int64_t *stride) {
    *stride = stride_of(value);
    return span->at.loop
               ? is_uniform(value) && find_step(span->at.b.plan, span->at.loop, value, stride)
               : !is_varying(value);
}

static Inst *build_first(Span *span, Inst *value) {
    if (span->at.loop)
        return rebuild(&span->at, value);
    return is_uniform(value)
               ? value
               : build_inst(&span->at.b, OP_FIRST_LANE, value->type, value, NULL, NULL);
}

static bool work_out_ends(Span *span, Inst *value, Ends *ends) {
    Builder *b = &span->at.b;
    if (find_stride(span, value, &ends->stride)) {
        ends->first = build_first(span, value);
        ends->holds = plan_bool(b->plan, true);
        if (ends->first)
            ends->last = build_binary(b, OP_ADD, ends->first,
                                      build_distance(span, value->type, ends->stride));
        return ends->first;
    }
    if (!op_is(value->op, PURE) || (span->at.loop && !is_uniform(value)))
        return false;
    return value->op == OP_SELECT || value->op == OP_INTRINSIC
               ? find_ends_of_clamp(span, value, ends)
               : find_ends_of_arithmetic(span, value, ends);
}

const Ends *find_ends(Span *span, Inst *value) {
    Plan *plan = span->at.b.plan;
    Ends *ends = map_get(&span->ends, value);
    if (!ends) {
        ends = NEW(plan->arena, Ends);
        if (span->depth++ >= MAX_EXPRESSION_DEPTH || !type_is_integer(value->type) ||
            type_bits(plan, value->type) > 64 || !work_out_ends(span, value, ends) ||
            ends->stride < -LONGEST_STRIDE || ends->stride > LONGEST_STRIDE)
            ends->first = NULL;
        span->depth--;
        map_put(plan->arena, &span->ends, value, ends);
    }
    return ends->first ? ends : NULL;
}

/* A part that is poison, since its code would not have run, must not hide one that is false. */
static Inst *build_outcome(Span *span, Inst *condition, bool outcome, unsigned *budget) {
    Builder *b = &span->at.b;
    int64_t stride;
    if (find_stride(span, condition, &stride) && stride == 0) {
        Inst *same = build_first(span, condition);
        return same ? build_frozen(b, outcome ? same : build_not(b, same)) : NULL;
    }
    if (condition->op == OP_ICMP) {
        Inst *holds = build_outcome_of_compare(span, condition, outcome);
        return holds ? build_frozen(b, holds) : NULL;
    }
    Logic logic = as_logic(condition);
    if (logic.kind == NOT_LOGIC || *budget == 0)
        return NULL;
    --*budget;
    Inst *first = build_outcome(span, logic.first, outcome != (logic.kind == NEGATION), budget);
    if (!first || logic.kind == NEGATION)
        return first;
    Inst *second = build_outcome(span, logic.second, outcome, budget);
    Op both = (logic.kind == CONJUNCTION) == outcome ? OP_AND : OP_OR;
    return second ? build_binary(b, both, first, second) : NULL;
}

Inst *build_holds_throughout(Span *span, Inst *condition) {
    Inst *holds = build_outcome(span, condition, true, &(unsigned){MAX_EXPRESSION_DEPTH});
    return holds ? build_binary(&span->at.b, OP_AND, span->is_bounded, holds) : NULL;
}
