/* What each operation makes of its operands' ranges. Flags are ignored, so a result that may wrap
 * may be anything. */
#include "vectorize/analysis/ranges.h"

static const Range ANY_VALUE = {INT64_MIN, INT64_MAX}, MINUS_ONE = {-1, -1};

static int64_t min_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t max_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

Range range_of_sum(Range a, Range b) {
    Range sum;
    if (is_empty(a) || is_empty(b))
        return NO_VALUE;
    bool overflows = __builtin_add_overflow(a.least, b.least, &sum.least) ||
                     __builtin_add_overflow(a.greatest, b.greatest, &sum.greatest);
    return overflows ? ANY_VALUE : sum;
}

Range range_of_product(Range a, Range b) {
    Range all = NO_VALUE;
    for (unsigned corner = 0; corner < 4 && !is_empty(a) && !is_empty(b); corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? a.least : a.greatest,
                                   corner & 2 ? b.least : b.greatest, &product))
            return ANY_VALUE;
        all = hull(all, (Range){product, product});
    }
    return all;
}

static Range range_of_square(Range a) {
    Range all = range_of_product(a, a);
    return all.least == INT64_MIN ? all : (Range){max_of(all.least, 0), all.greatest};
}

/* Negative numbers of 64 bits have no unsigned form here, and stay as they are. */
static Range as_unsigned(Range range, unsigned bits) {
    return range.least >= 0 || bits == 64 ? range : unsigned_values(bits);
}

/* All that has no more significant bits than something in the range. */
static Range with_any_low_bits(Range range) {
    uint64_t size = (uint64_t)max_of(max_of(range.greatest, ~range.least), 1);
    int64_t ones = (int64_t)(UINT64_MAX >> __builtin_clzll(size));
    return (Range){range.least < 0 ? ~ones : 0, ones};
}

static Range range_of_and(Range a, Range b) {
    if (a.least < 0 && b.least < 0)
        return with_any_low_bits(hull(a, b));
    return (Range){
        0, min_of(a.least < 0 ? INT64_MAX : a.greatest, b.least < 0 ? INT64_MAX : b.greatest)};
}

/* A shift by the type's width or more is poison. */
static Range range_of_shift(Op op, Range value, Range amount, unsigned bits) {
    if (!is_within(amount, (Range){0, bits - 1}))
        amount = (Range){0, bits - 1};
    if (op == OP_SHL)
        return amount.greatest == 63
                   ? ANY_VALUE
                   : range_of_product(
                         value, (Range){INT64_C(1) << amount.least, INT64_C(1) << amount.greatest});
    value = op == OP_LSHR ? as_unsigned(value, bits) : value;
    if (op == OP_LSHR && value.least < 0)
        return amount.least > 0 ? unsigned_values(64 - (unsigned)amount.least) : ANY_VALUE;
    return hull((Range){value.least >> amount.least, value.greatest >> amount.least},
                (Range){value.least >> amount.greatest, value.greatest >> amount.greatest});
}

static Range range_of_division(Op op, Range a, Range divisor, unsigned bits) {
    bool is_signed = op == OP_SDIV || op == OP_SREM;
    a = is_signed ? a : as_unsigned(a, bits);
    if (divisor.least < 1)
        return ANY_VALUE;
    if (op == OP_UREM || op == OP_SREM)
        return (Range){is_signed && a.least < 0 ? 1 - divisor.greatest : 0, divisor.greatest - 1};
    if (!is_signed && a.least < 0)
        return ANY_VALUE;
    return (Range){min_of(0, a.least / divisor.least), max_of(0, a.greatest / divisor.least)};
}

static Range range_of_intrinsic(const Inst *inst, Range a, Range b, unsigned bits) {
    bool is_umin = is_intrinsic(inst, "llvm.umin"), are_positive = a.least >= 0 && b.least >= 0;
    if (is_intrinsic(inst, "llvm.smin") || (is_umin && are_positive))
        return (Range){min_of(a.least, b.least), min_of(a.greatest, b.greatest)};
    if (is_intrinsic(inst, "llvm.smax") || (is_intrinsic(inst, "llvm.umax") && are_positive))
        return (Range){max_of(a.least, b.least), max_of(a.greatest, b.greatest)};
    if (is_umin && (a.least >= 0 || b.least >= 0))
        return (Range){0, a.least >= 0 ? a.greatest : b.greatest};
    if (is_umin || is_intrinsic(inst, "llvm.umax"))
        return hull(a, b);
    if (is_intrinsic(inst, "llvm.usub.sat") && a.least >= 0)
        return (Range){0, a.greatest};
    if (is_intrinsic(inst, "llvm.abs") && a.least > INT64_MIN)
        return (Range){0, max_of(-a.least, a.greatest)};
    bool counts_bits = is_intrinsic(inst, "llvm.ctpop") || is_intrinsic(inst, "llvm.ctlz") ||
                       is_intrinsic(inst, "llvm.cttz");
    return counts_bits ? (Range){0, bits} : ANY_VALUE;
}

static Range exact_range(const Plan *plan, const Inst *inst, Range a, Range b) {
    unsigned bits = type_bits(plan, operand(inst, 0)->type);
    switch (inst->op) {
    case OP_ADD:
        return range_of_sum(a, b);
    case OP_SUB:
        return range_of_sum(a, range_of_product(b, MINUS_ONE));
    case OP_MUL:
        return operand(inst, 0) == operand(inst, 1) ? range_of_square(a) : range_of_product(a, b);
    case OP_AND:
        return range_of_and(a, b);
    case OP_OR:
    case OP_XOR:
        return with_any_low_bits(hull(a, b));
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return range_of_shift(inst->op, a, b, bits);
    case OP_ZEXT:
        return as_unsigned(a, bits);
    case OP_SEXT:
    case OP_TRUNC:
        return a;
    case OP_INTRINSIC:
        return range_of_intrinsic(inst, a, b, bits);
    default:
        return op_is(inst->op, DIVIDES) ? range_of_division(inst->op, a, b, bits) : ANY_VALUE;
    }
}

bool range_of_arithmetic(const Plan *plan, const Inst *inst, Range a, Range b, Range *result) {
    if ((!op_is(inst->op, BINARY | CAST) && inst->op != OP_INTRINSIC) ||
        !type_is_integer(operand(inst, 0)->type) || type_bits(plan, operand(inst, 0)->type) > 64)
        return false;
    Range all = signed_values(type_bits(plan, inst->type));
    *result = is_empty(a) || is_empty(b) ? NO_VALUE : exact_range(plan, inst, a, b);
    *result = is_within(*result, all) ? *result : all;
    return true;
}
