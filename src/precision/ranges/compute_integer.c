/* Intervals of integers, addresses and comparisons. */
#include "precision/ranges/value.h"

static bool is_known(Bounds a) {
    return is_single(a) && fabs(a.lo) < 0x1p53;
}

static uint64_t low_bits(uint64_t x, unsigned bits) {
    return bits == 64 ? x : x & ((1ULL << bits) - 1);
}

/* False if the operation is undefined. */
static bool fold(const Node *node, int64_t a, int64_t b, uint64_t *result) {
    unsigned bits = operand(node, 0)->bits;
    uint64_t x = low_bits((uint64_t)a, bits), y = low_bits((uint64_t)b, bits);
    bool shifts = node->opcode == LLVMShl || node->opcode == LLVMLShr || node->opcode == LLVMAShr;
    bool divides = node->opcode == LLVMUDiv || node->opcode == LLVMSDiv ||
                   node->opcode == LLVMURem || node->opcode == LLVMSRem;
    if ((shifts && y >= bits) || (divides && y == 0))
        return false;
    // clang-format off
    switch (node->opcode) {
    case LLVMAdd:  *result = x + y; break;
    case LLVMSub:  *result = x - y; break;
    case LLVMMul:  *result = x * y; break;
    case LLVMUDiv: *result = x / y; break;
    case LLVMURem: *result = x % y; break;
    case LLVMSDiv: *result = (uint64_t)(a / b); break;
    case LLVMSRem: *result = (uint64_t)(a % b); break;
    case LLVMShl:  *result = x << y; break;
    case LLVMLShr: *result = x >> y; break;
    case LLVMAShr: *result = (uint64_t)(a >> y); break;
    case LLVMAnd:  *result = x & y; break;
    case LLVMOr:   *result = x | y; break;
    case LLVMXor:  *result = x ^ y; break;
    case LLVMSExt: *result = (uint64_t)(bits == 1 ? -a : a); break;
    default:       *result = x; break;
    }
    // clang-format on
    return true;
}

static double as_signed(uint64_t x, unsigned bits) {
    return bits == 1 ? (double)(x & 1) : (double)((int64_t)(x << (64 - bits)) >> (64 - bits));
}

static Bounds quotient(Bounds a, Bounds b, double (*round_to)(double)) {
    if (b.lo <= 0 && b.hi >= 0)
        return b.lo == 0 ? hull(a, exactly(0)) : hull(a, negated(a));
    double p = a.lo / b.lo, q = a.lo / b.hi, r = a.hi / b.lo, s = a.hi / b.hi;
    return (Bounds){round_to(lesser(lesser(p, q), lesser(r, s))),
                    round_to(greater(greater(p, q), greater(r, s))), 0};
}

static Bounds remainder_of(Bounds a, Bounds b) {
    double most = magnitude(b) - 1;
    return (Bounds){greater(lesser(a.lo, 0), -most), lesser(greater(a.hi, 0), most), 0};
}

static Bounds powers_of_two(Bounds exponent, unsigned bits) {
    if (exponent.lo < 0 || exponent.lo >= bits)
        exponent = (Bounds){0, bits, 0};
    return (Bounds){exp2(exponent.lo), exp2(lesser(exponent.hi, bits - 1)), 0};
}

static Bounds bitwise(unsigned opcode, Bounds a, Bounds b) {
    if (opcode == LLVMAnd && (a.lo >= 0 || b.lo >= 0))
        return (Bounds){0, lesser(a.lo >= 0 ? a.hi : INFINITY, b.lo >= 0 ? b.hi : INFINITY), 0};
    if (a.lo < 0 || b.lo < 0)
        return ALL_VALUES;
    int bits;
    frexp(greater(a.hi, b.hi), &bits);
    return (Bounds){opcode == LLVMOr ? greater(a.lo, b.lo) : 0, ldexp(1, bits) - 1, 0};
}

/* As if integers had no width. */
static Bounds unbounded_result(const Node *node, Bounds a, Bounds b) {
    unsigned bits = operand(node, 0)->bits;
    switch (node->opcode) {
    case LLVMMul:
        return product(a, b);
    case LLVMShl:
        return product(a, powers_of_two(b, bits));
    case LLVMSDiv:
        return quotient(a, b, trunc);
    case LLVMUDiv:
        return quotient(as_unsigned(a, bits), as_unsigned(b, bits), trunc);
    case LLVMAShr:
        return quotient(a, powers_of_two(b, bits), floor);
    case LLVMLShr:
        return quotient(as_unsigned(a, bits), powers_of_two(b, bits), floor);
    case LLVMSRem:
        return remainder_of(a, b);
    case LLVMURem:
        return remainder_of(as_unsigned(a, bits), as_unsigned(b, bits));
    default:
        return bitwise(node->opcode, a, b);
    }
}

static Value extended(const Node *node, Value a) {
    unsigned bits = operand(node, 0)->bits;
    if (node->opcode == LLVMZExt && a.bounds.lo < 0)
        return (Value){.bounds = as_unsigned(a.bounds, bits), .is_input = a.is_input};
    return node->opcode == LLVMSExt && bits == 1 ? value_within(negated(a.bounds)) : a;
}

Value compute_integer(const Node *node, const Value *operands) {
    const Value *a = &operands[0], *b = &operands[node->use_count - 1];
    bool is_exact = a->bounds.error == 0 && b->bounds.error == 0;
    uint64_t folded;
    if (is_exact && is_known(a->bounds) && is_known(b->bounds) && !a->origin && !b->origin &&
        fold(node, (int64_t)a->bounds.lo, (int64_t)b->bounds.lo, &folded) &&
        fabs(as_signed(folded, node->bits)) < 0x1p53)
        return value_exactly(as_signed(folded, node->bits));

    Value result;
    if (node->opcode == LLVMAdd) {
        result = value_add(a, b);
    } else if (node->opcode == LLVMSub) {
        result = value_add(a, &(Value){.bounds = negated(b->bounds), .is_input = b->is_input});
    } else if (node->use_count == 1) {
        result = extended(node, *a);
    } else {
        result = value_within(unbounded_result(node, a->bounds, b->bounds));
        result.bounds.error = is_exact ? 0 : INFINITY;
        result.is_input = (a->is_input || b->is_input) && magnitude(result.bounds) > 0x1p16;
    }

    /* Past 2^53 the bounds themselves have been rounded. */
    if (magnitude(result.bounds) >= 0x1p53) {
        result.bounds.lo -= fabs(result.bounds.lo) >= 0x1p53 ? fabs(result.bounds.lo) * 0x1p-51 : 0;
        result.bounds.hi += fabs(result.bounds.hi) >= 0x1p53 ? fabs(result.bounds.hi) * 0x1p-51 : 0;
    }
    Bounds all = integer_range(node->bits), kept = overlap(result.bounds, all);
    bool wraps = result.bounds.lo < all.lo || result.bounds.hi > all.hi;
    bool cannot_wrap = node->has_no_wrap || node->opcode == LLVMSExt || node->opcode == LLVMSDiv;
    if (is_empty(kept) || (wraps && !cannot_wrap)) {
        all.error = is_exact ? 0 : INFINITY;
        return (Value){.bounds = all, .is_input = result.is_input};
    }
    result.bounds = kept;
    return result;
}

Value compute_offset(const Node *node, const Value *operands) {
    Value address = operands[0];
    Bounds distance = exactly(node->number);
    for (unsigned i = 1; i < node->use_count; i++)
        distance = sum(distance, product(operands[i].bounds, exactly((double)node->uses[i].scale)));
    return value_add(&address, &(Value){.bounds = distance});
}

unsigned outcomes_of(const Node *compare) {
    if (compare->op == OP_COMPARE)
        return compare->opcode & (IF_EQUAL | IF_GREATER | IF_LESS); /* LLVM numbers them so */
    if (compare->opcode == LLVMIntEQ || compare->opcode == LLVMIntNE)
        return compare->opcode == LLVMIntEQ ? IF_EQUAL : IF_LESS | IF_GREATER;
    static const unsigned orderings[] = {IF_GREATER, IF_GREATER | IF_EQUAL, IF_LESS,
                                         IF_LESS | IF_EQUAL};
    return orderings[(compare->opcode - LLVMIntUGT) % COUNT_OF(orderings)];
}

bool compares_unsigned(const Node *compare) {
    return compare->op == OP_INTEGER_COMPARE && compare->opcode >= LLVMIntUGT &&
           compare->opcode <= LLVMIntULE && !operand(compare, 0)->is_pointer;
}

static unsigned possible_outcomes(Bounds a, Bounds b) {
    return (a.lo < b.hi ? IF_LESS : 0) | (a.hi > b.lo ? IF_GREATER : 0) |
           (a.lo <= b.hi && b.lo <= a.hi ? IF_EQUAL : 0);
}

Value compute_comparison(const Node *node, const Value *operands) {
    Bounds a = operands[0].bounds, b = operands[1].bounds;
    if (compares_unsigned(node)) {
        a = as_unsigned(a, operand(node, 0)->bits);
        b = as_unsigned(b, operand(node, 0)->bits);
    }
    double error = a.error + b.error;
    unsigned wanted = outcomes_of(node), possible = possible_outcomes(a, b);
    bool may_flip = error > 0 && possible_outcomes(padded(a, error), b) & IF_EQUAL;
    bool may_be_nan = node->op == OP_COMPARE && (node->tests_nan || !is_bounded(hull(a, b)));
    bool is_unrelated = operands[0].object != operands[1].object ||
                        (operand(node, 0)->bits == 1 && node->opcode >= LLVMIntSGT);
    if (may_be_nan || is_unrelated)
        return value_within((Bounds){0, 1, error > 0});
    return value_within((Bounds){!(possible & ~wanted), (possible & wanted) != 0, may_flip});
}
