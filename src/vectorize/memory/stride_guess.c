/* Indices that are contiguous nearly always.
 *
 *     a[(unsigned)(i + k)]     a[(i + k) & 255]     a[min(i + 1, last)]     a[(i + 1) % n]
 *
 * Each of these operations can only lose distance between lanes, never gain it. So if the first
 * and last lane are as far apart as they would be without it, all lanes between are in place too.
 */
#include "vectorize/memory/addresses.h"

enum { MAX_DEPTH = 8, MAX_STRIDE = 1 << 20 };

typedef struct {
    Inst *first, *last;
    int64_t stride;
} Ends;

typedef struct {
    Builder *b;
    Inst *holds;
} Guesser;

static bool find_ends(Guesser *guesser, Inst *value, unsigned depth, Ends *ends);

static void require(Guesser *guesser, Inst *condition) {
    guesser->holds = build_mask_and(guesser->b, guesser->holds, condition);
}

static Inst *build_span(Builder *b, LLVMTypeRef type, int64_t stride) {
    Inst *lanes = build_inst(b, OP_LANE_COUNT, type, NULL, NULL, NULL);
    return build_binary_int(b, OP_MUL, build_binary_int(b, OP_SUB, lanes, 1), stride);
}

/* This also rules out wrapping between the two ends: a narrow value is measured in 64 bits, and the
 * ends of a wide one must be in order. */
static void require_full_span(Guesser *guesser, Ends ends, Op extension) {
    Builder *b = guesser->b;
    LLVMTypeRef wide = int_type(b->plan, 64);
    Inst *span = build_binary(b, OP_SUB, build_cast(b, extension, ends.last, wide),
                              build_cast(b, extension, ends.first, wide));
    require(guesser, build_icmp(b, LLVMIntEQ, span, build_span(b, wide, ends.stride)));
    if (ends.first->type != wide)
        return;
    LLVMIntPredicate at_most = extension == OP_SEXT ? LLVMIntSLE : LLVMIntULE;
    require(guesser, ends.stride > 0 ? build_icmp(b, at_most, ends.first, ends.last)
                                     : build_icmp(b, at_most, ends.last, ends.first));
}

/* The same for ends that are known to be a span apart, modulo the type's range: one compare. */
static void require_no_wrap(Guesser *guesser, Ends ends, Op extension) {
    Builder *b = guesser->b;
    LLVMTypeRef type = ends.first->type;
    unsigned bits = type_bits(b->plan, type);
    if (bits < 32 || ends.stride < -MAX_STRIDE || ends.stride > MAX_STRIDE) {
        require_full_span(guesser, ends, extension);
        return;
    }
    int64_t greatest = extension == OP_SEXT ? INT64_MAX >> (64 - bits) : -1;
    Inst *limit =
        build_binary(b, OP_SUB, plan_int(b->plan, type, ends.stride > 0 ? greatest : ~greatest),
                     build_span(b, type, ends.stride));
    LLVMIntPredicate at_most = extension == OP_SEXT ? LLVMIntSLE : LLVMIntULE;
    require(guesser, ends.stride > 0 ? build_icmp(b, at_most, ends.first, limit)
                                     : build_icmp(b, at_most, limit, ends.first));
}

static Inst *apply(Builder *b, const Inst *inst, Inst *left, Inst *right) {
    Inst *copy = build_copy(b, inst);
    copy->flags = 0;
    copy->is_original = false;
    copy->shape = (Shape){SHAPE_UNIFORM, 0};
    copy->operands.items[0] = left;
    if (right)
        copy->operands.items[1] = right;
    return copy;
}

static bool is_signed_order(int64_t predicate) {
    return predicate >= LLVMIntSGT;
}

/* To a bound above the lanes, or else to one below. */
static Inst *nearest_end(Ends ends, bool is_above) {
    return (ends.stride > 0) == is_above ? ends.last : ends.first;
}

/* A select between a strided value and a border, by an ordered compare. */
static bool find_ends_of_select(Guesser *guesser, Inst *select, unsigned depth, Ends *ends) {
    Inst *compare = operand(select, 0);
    bool picks_true = !is_uniform(operand(select, 1));
    Ends tested;
    if (compare->op != OP_ICMP || compare->detail == LLVMIntEQ || compare->detail == LLVMIntNE ||
        !is_uniform(operand(compare, 1)) || !is_uniform(operand(select, picks_true ? 2 : 1)) ||
        !find_ends(guesser, operand(compare, 0), depth, &tested))
        return false;
    require_no_wrap(guesser, tested, is_signed_order(compare->detail) ? OP_SEXT : OP_ZEXT);
    bool must_be_low = is_upper_bound(compare->detail) == picks_true;
    Inst *outcome = apply(guesser->b, compare, nearest_end(tested, must_be_low), NULL);
    require(guesser, picks_true ? outcome : build_not(guesser->b, outcome));
    return find_ends(guesser, operand(select, picks_true ? 1 : 2), depth, ends);
}

/* A minimum or maximum that leaves the nearest end alone leaves all lanes alone. */
static bool find_ends_of_clamp(Guesser *guesser, Inst *clamp, unsigned depth, Ends *ends) {
    bool is_min = is_intrinsic(clamp, "llvm.smin") || is_intrinsic(clamp, "llvm.umin");
    bool is_signed = is_intrinsic(clamp, "llvm.smin") || is_intrinsic(clamp, "llvm.smax");
    unsigned moving = is_uniform(operand(clamp, 0));
    if ((!is_min && !is_signed && !is_intrinsic(clamp, "llvm.umax")) ||
        !is_uniform(operand(clamp, !moving)) ||
        !find_ends(guesser, operand(clamp, moving), depth, ends))
        return false;
    require_no_wrap(guesser, *ends, is_signed ? OP_SEXT : OP_ZEXT);
    Inst *end = nearest_end(*ends, is_min), *border = operand(clamp, !moving);
    require(guesser, build_icmp(guesser->b, is_signed ? LLVMIntSLE : LLVMIntULE,
                                is_min ? end : border, is_min ? border : end));
    return true;
}

static bool is_low_bit_mask(const Inst *inst) {
    int64_t mask;
    return is_constant(inst, &mask) && mask >= 15 && (mask & (int64_t)((uint64_t)mask + 1)) == 0;
}

/* Sets the stride that the result is guessed to have, and which way the check extends. Exact
 * operations need no check, and get OP_COUNT. */
static bool stride_after(const Inst *inst, Ends left, Ends right, int64_t *stride, Op *check) {
    int64_t constant = 0;
    bool has_constant = inst->operands.count > 1 && is_constant(operand(inst, 1), &constant);
    *stride = left.stride;
    *check = OP_COUNT;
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
        return is_low_bit_mask(operand(inst, 1));
    case OP_UREM:
    case OP_SREM:
        *check = inst->op == OP_SREM ? OP_SEXT : OP_ZEXT;
        return is_uniform(operand(inst, 1));
    default:
        return false;
    }
}

/* A remainder of lanes that are off must not be the one that traps. */
static Inst *safe_divisor(Guesser *guesser, const Inst *remainder) {
    Builder *b = guesser->b;
    Inst *divisor = operand(remainder, 1), *one = plan_int(b->plan, divisor->type, 1);
    Inst *is_positive = build_icmp(b, LLVMIntSGT, divisor, plan_int(b->plan, divisor->type, 0));
    require(guesser, is_positive);
    return build_select(b, is_positive, divisor, one);
}

static bool find_ends(Guesser *guesser, Inst *value, unsigned depth, Ends *ends) {
    Builder *b = guesser->b;
    if (!type_is_integer(value->type) || type_bits(b->plan, value->type) > 64)
        return false;
    if (!is_varying(value)) {
        ends->stride = stride_of(value);
        ends->first =
            ends->stride ? build_inst(b, OP_FIRST_LANE, value->type, value, NULL, NULL) : value;
        ends->last = build_binary(b, OP_ADD, ends->first, build_span(b, value->type, ends->stride));
        return ends->stride > INT64_MIN / 128 && ends->stride < INT64_MAX / 128;
    }
    if (depth == MAX_DEPTH || !op_is(value->op, PURE) || value->operands.count == 0)
        return false;
    if (value->op == OP_SELECT)
        return find_ends_of_select(guesser, value, depth + 1, ends);

    if (value->op == OP_INTRINSIC)
        return value->operands.count == 2 && find_ends_of_clamp(guesser, value, depth + 1, ends);

    Ends left, right = {0};
    Op check;
    if (value->operands.count > 2 || !find_ends(guesser, operand(value, 0), depth + 1, &left) ||
        (value->operands.count == 2 && !find_ends(guesser, operand(value, 1), depth + 1, &right)) ||
        !stride_after(value, left, right, &ends->stride, &check))
        return false;
    if (op_is(value->op, DIVIDES))
        right.first = right.last = safe_divisor(guesser, value);
    if (op_is(value->op, DIVIDES | CAST) && check != OP_COUNT)
        require_no_wrap(guesser, left, check);
    ends->first = apply(b, value, left.first, right.first);
    ends->last = apply(b, value, left.last, right.last);
    if (check != OP_COUNT && !op_is(value->op, CAST))
        require_full_span(guesser, *ends, check);
    return ends->stride > INT64_MIN / 128 && ends->stride < INT64_MAX / 128;
}

bool guess_stride(Builder *b, Inst *value, Guess *guess) {
    Guesser guesser = {b, plan_bool(b->plan, true)};
    Ends ends;
    if (!find_ends(&guesser, value, 0, &ends) || ends.stride < -MAX_STRIDE ||
        ends.stride > MAX_STRIDE)
        return false;
    Inst *holds = build_inst(b, OP_GUESS, guesser.holds->type, guesser.holds, NULL, NULL);
    *guess = (Guess){ends.first, ends.stride, holds};
    return true;
}
