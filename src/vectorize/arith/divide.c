/* No common vector unit divides integers, but they all divide floating point.
 *
 *     q = sdiv i32 a, b     =>     q = fptosi (fdiv double (sitofp a), (sitofp b))
 *
 * This is exact: a quotient that is no integer is at least one part in 2^32 away from one, and a
 * double errs by one in 2^53. A float does the same for 16 bits. Constant divisors are left to
 * LLVM, which multiplies.
 *
 * No flag but inexact is raised: masking has given the lanes that are off a divisor of 1, and every
 * quotient that is converted fits a signed integer. */
#include "vectorize/pass/pass.h"

static bool divide_in_floating_point(Plan *plan, const PassContext *context, Inst *inst) {
    (void)context;
    int64_t constant;
    if (!op_is(inst->op, DIVIDES) || !is_varying(inst) || type_bits(plan, inst->type) > 32 ||
        is_constant(operand(inst, 1), &constant) || has_strict_floats(plan))
        return false;
    bool is_signed = inst->op == OP_SDIV || inst->op == OP_SREM;
    bool is_short = type_bits(plan, inst->type) <= 16;
    LLVMTypeRef real =
        is_short ? LLVMFloatTypeInContext(plan->context) : LLVMDoubleTypeInContext(plan->context);
    LLVMTypeRef whole = int_type(plan, 32);
    bool converts_signed = is_signed || type_bits(plan, inst->type) < 32;

    Builder b = builder_before(plan, inst);
    Inst *operands[] = {operand(inst, 0), operand(inst, 1)}, *reals[2];
    /* LLVM may lift floating point out of the branch that keeps a divisor of 0 away. */
    if (is_uniform(operands[1]))
        operands[1] =
            build_select(&b, build_icmp(&b, LLVMIntEQ, operands[1], plan_int(plan, inst->type, 0)),
                         plan_int(plan, inst->type, 1), operands[1]);
    Inst *is_by_one = build_icmp(&b, LLVMIntEQ, operands[1], plan_int(plan, inst->type, 1));
    if (!converts_signed)
        operands[1] =
            build_binary(&b, OP_SUB, operands[1], build_cast(&b, OP_SEXT, is_by_one, whole));
    for (unsigned i = 0; i < 2; i++)
        reals[i] =
            build_cast(&b, converts_signed ? OP_SITOFP : OP_UITOFP,
                       build_cast(&b, is_signed ? OP_SEXT : OP_ZEXT, operands[i], whole), real);
    Inst *result = build_cast(&b, OP_FPTOSI, build_binary(&b, OP_FDIV, reals[0], reals[1]), whole);
    result = converts_signed ? build_cast(&b, OP_TRUNC, result, inst->type)
                             : build_select(&b, is_by_one, operands[0], result);
    if (inst->op == OP_SREM || inst->op == OP_UREM)
        result = build_binary(&b, OP_SUB, operand(inst, 0),
                              build_binary(&b, OP_MUL, result, operand(inst, 1)));
    inst_replace(inst, result);
    return true;
}

const Pass pass_divide = {.form = FORM_LINEAR,
                          .needs = PLAN_SHAPES,
                          .keeps = PLAN_FLOW,
                          .visit_inst = divide_in_floating_point};
