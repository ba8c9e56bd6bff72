/* Convert 64-bit integers to floating point with bit tricks, where the target would go lane by
 * lane.
 *
 * A double whose exponent is that of 2^52 counts units in its low bits. So each half of the integer
 * is planted in a double, and one addition of the two does the only rounding. Random number
 * generators end this way. */
#include "vectorize/analysis/ranges.h"
#include "vectorize/pass/pass.h"

enum { TRICK_COST = 6 };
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

static bool convert(Plan *plan, const PassContext *context, Inst *inst) {
    (void)context;
    if ((inst->op != OP_SITOFP && inst->op != OP_UITOFP) || is_uniform(inst) ||
        has_strict_floats(plan) || operand(inst, 0)->type != int_type(plan, 64))
        return false;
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
        return false;

    Builder b = builder_before(plan, inst);
    Inst *result = is_small ? build_less(&b, build_planted(&b, value, UNITS), 0x1p52)
                            : build_from_halves(&b, value, inst->op == OP_SITOFP);
    inst_replace(inst, build_cast(&b, OP_FPTRUNC, result, inst->type));
    return true;
}

const Pass pass_convert = {
    .form = FORM_SCALAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .visit_inst = convert};
