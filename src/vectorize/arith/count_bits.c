/* Count the zeros at either end of a word by converting it to a float, where the target would look
 * up each nibble. The exponent says where the highest set bit is. */
#include "vectorize/pass/pass.h"

enum { TRICK_LATENCY = 10, MANTISSA_BITS = 23, BIAS = 127 };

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

static bool count_bits(Plan *plan, const PassContext *context, Inst *inst) {
    (void)context;
    bool is_trailing = is_intrinsic(inst, "llvm.cttz");
    if ((!is_trailing && !is_intrinsic(inst, "llvm.ctlz")) || is_uniform(inst) ||
        has_strict_floats(plan) || inst->type != int_type(plan, 32))
        return false;
    LLVMTypeRef types[] = {LLVMVectorType(inst->type, 4), int_type(plan, 1)};
    if (target_intrinsic_cost(plan->machine.costs, COST_LATENCY, (unsigned)inst->detail, types[0],
                              types, COUNT_OF(types)) <= TRICK_LATENCY)
        return false;
    Builder b = builder_before(plan, inst);
    bool may_be_zero = is_constant_equal(operand(inst, 1), 0);
    inst_replace(inst, (is_trailing ? build_trailing_zeros
                                    : build_leading_zeros)(&b, operand(inst, 0), may_be_zero));
    return true;
}

const Pass pass_count_bits = {
    .form = FORM_SCALAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .visit_inst = count_bits};
