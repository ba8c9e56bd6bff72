/* Work on integers through the bits of floating-point numbers, where the target would go lane by
 * lane or look up each nibble. */
#include "vectorize/analysis/ranges.h"
#include "vectorize/arith/peepholes.h"

enum { TRICK_COST = 6, TRICK_LATENCY = 10 }; /* in LLVM's units, for four lanes */
enum { MANTISSA_BITS = 23, BIAS = 127 };
static const int64_t UNITS = INT64_C(0x433) << 52, UPPER_UNITS = INT64_C(0x453) << 52;

static Inst *build_planted(Builder *b, Inst *bits, int64_t exponent) {
    return build_cast(b, OP_BITCAST, build_binary_int(b, OP_XOR, bits, exponent),
                      LLVMDoubleTypeInContext(b->plan->context));
}

static Inst *build_less(Builder *b, Inst *value, double constant) {
    return build_binary(b, OP_FSUB, value, plan_float(b->plan, value->type, constant));
}

/* Flipping the sign bit adds 2^63 to a signed number. */
static Inst *build_from_halves(Builder *b, Inst *value, bool is_signed) {
    Inst *low = build_planted(b, build_binary_int(b, OP_AND, value, UINT32_MAX), UNITS);
    Inst *high = build_planted(b, build_binary_int(b, OP_LSHR, value, 32),
                               UPPER_UNITS | (int64_t)is_signed << 31);
    return build_binary(b, OP_FADD, build_less(b, high, 0x1p84 + 0x1p52 + is_signed * 0x1p63), low);
}

/* A double whose exponent is that of 2^52 counts units in its low bits. So each half of a 64-bit
 * integer is planted in a double, and one addition of the two does the only rounding. */
Inst *convert_by_planting(Builder *b, Inst *inst, const InstVec *users) {
    (void)users;
    Plan *plan = b->plan;
    Inst *value = operand(inst, 0);
    LLVMTypeRef real = LLVMDoubleTypeInContext(plan->context);
    Range range = range_of_integer(plan, value);
    bool is_small = range.least >= 0 && range.greatest < INT64_C(1) << 52;
    /* By way of a double, a float would be rounded twice unless the first step is exact. */
    bool is_exact = range.least >= 0 && range.greatest <= INT64_C(1) << 53;
    if ((inst->type != real &&
         !(is_exact && inst->type == LLVMFloatTypeInContext(plan->context))) ||
        target_operation_cost(plan->machine.costs, COST_THROUGHPUT, LLVMSIToFP,
                              LLVMVectorType(real, 4), LLVMVectorType(value->type, 4),
                              NULL) < TRICK_COST)
        return NULL;
    Inst *result = is_small ? build_less(b, build_planted(b, value, UNITS), 0x1p52)
                            : build_from_halves(b, value, inst->op == OP_SITOFP);
    return build_cast(b, OP_FPTRUNC, result, inst->type);
}

/* With the sign above it. */
static Inst *build_exponent(Builder *b, Inst *word) {
    Inst *real = build_cast(b, OP_SITOFP, word, LLVMFloatTypeInContext(b->plan->context));
    return build_binary_int(b, OP_LSHR, build_cast(b, OP_BITCAST, real, word->type), MANTISSA_BITS);
}

/* Only the lowest set bit is converted. Modulo 32, the bias is -1 and the sign is nothing. */
static Inst *build_trailing_zeros(Builder *b, Inst *word, bool may_be_zero) {
    Inst *zero = plan_int(b->plan, word->type, 0);
    Inst *lowest = build_binary(b, OP_AND, word, build_binary(b, OP_SUB, zero, word));
    Inst *count =
        build_binary_int(b, OP_AND, build_binary_int(b, OP_ADD, build_exponent(b, lowest), 1), 31);
    return may_be_zero ? build_select(b, build_icmp(b, LLVMIntEQ, word, zero),
                                      plan_int(b->plan, word->type, 32), count)
                       : count;
}

/* With a bit after the highest one cleared, rounding cannot carry into the exponent. */
static Inst *build_leading_zeros(Builder *b, Inst *word, bool may_be_zero) {
    Inst *others = build_binary_int(b, OP_XOR, build_binary_int(b, OP_LSHR, word, 8), -1);
    Inst *exponent = build_exponent(b, build_binary(b, OP_AND, word, others));
    Inst *count = build_intrinsic(
        b, "llvm.smax", build_binary(b, OP_SUB, plan_int(b->plan, word->type, BIAS + 31), exponent),
        plan_int(b->plan, word->type, 0), NULL);
    return may_be_zero
               ? build_intrinsic(b, "llvm.smin", count, plan_int(b->plan, word->type, 32), NULL)
               : count;
}

/* As a float, a word has an exponent that says where its highest set bit is. */
Inst *count_by_exponent(Builder *b, Inst *inst, const InstVec *users) {
    (void)users;
    LLVMTypeRef types[] = {LLVMVectorType(inst->type, 4), int_type(b->plan, 1)};
    if (target_intrinsic_cost(b->plan->machine.costs, COST_LATENCY, (unsigned)inst->detail,
                              types[0], types, COUNT_OF(types)) <= TRICK_LATENCY)
        return NULL;
    bool may_be_zero = is_constant_equal(operand(inst, 1), 0);
    if (is_intrinsic(inst, "llvm.cttz"))
        return build_trailing_zeros(b, operand(inst, 0), may_be_zero);
    return build_leading_zeros(b, operand(inst, 0), may_be_zero);
}
