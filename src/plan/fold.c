/* The identities that tidy up after Weft's own passes. LLVM has already seen the user's code, and
 * will see the result, so this only needs to keep shapes and costs honest. */
#include "plan/builder.h"
#include "plan/match.h"

static bool is_false(const Inst *inst) {
    return type_is_bool(inst->type) && is_constant_equal(inst, 0);
}

static bool is_true(const Inst *inst) {
    return type_is_bool(inst->type) && is_constant_equal(inst, -1);
}

static Inst *fold_constants(Plan *plan, const Inst *inst, uint64_t left, uint64_t right) {
    switch (inst->op) {
    case OP_ADD:
        return plan_int(plan, inst->type, (int64_t)(left + right));
    case OP_SUB:
        return plan_int(plan, inst->type, (int64_t)(left - right));
    case OP_MUL:
        return plan_int(plan, inst->type, (int64_t)(left * right));
    case OP_AND:
        return plan_int(plan, inst->type, (int64_t)(left & right));
    case OP_OR:
        return plan_int(plan, inst->type, (int64_t)(left | right));
    case OP_XOR:
        return plan_int(plan, inst->type, (int64_t)(left ^ right));
    default:
        return NULL;
    }
}

static Inst *fold_binary(Plan *plan, const Inst *inst) {
    Inst *left = operand(inst, 0), *right = operand(inst, 1);
    int64_t a, b;
    if (is_constant(left, &a) && is_constant(right, &b))
        return fold_constants(plan, inst, (uint64_t)a, (uint64_t)b);

    switch (inst->op) {
    case OP_AND:
        if (is_constant_equal(left, 0) || is_constant_equal(right, -1))
            return left;
        return is_constant_equal(right, 0) || is_constant_equal(left, -1) ? right : NULL;
    case OP_ADD:
    case OP_OR:
        return is_constant_equal(left, 0) ? right : is_constant_equal(right, 0) ? left : NULL;
    case OP_SUB:
    case OP_SHL:
        return is_constant_equal(right, 0) ? left : NULL;
    case OP_MUL:
        if (is_constant_equal(left, 0) || is_constant_equal(right, 1))
            return left;
        return is_constant_equal(right, 0) || is_constant_equal(left, 1) ? right : NULL;
    case OP_XOR:
        return is_true(right) && left->op == OP_XOR && is_true(operand(left, 1)) ? operand(left, 0)
                                                                                 : NULL;
    default:
        return NULL;
    }
}

static Inst *fold_cast(Plan *plan, const Inst *inst) {
    Inst *value = operand(inst, 0);
    if (value->type == inst->type)
        return value;
    int64_t constant;
    if ((inst->op == OP_SEXT || inst->op == OP_TRUNC) && is_constant(value, &constant))
        return plan_int(plan, inst->type, constant);
    if (inst->op == OP_ZEXT && is_constant(value, &constant) && type_bits(plan, inst->type) <= 64)
        return plan_int(plan, inst->type, (int64_t)LLVMConstIntGetZExtValue(value->origin));
    bool undoes_extension = inst->op == OP_TRUNC && (value->op == OP_SEXT || value->op == OP_ZEXT);
    return undoes_extension && operand(value, 0)->type == inst->type ? operand(value, 0) : NULL;
}

/* Whether `mask` is a part of `wider`, by the way that it is made. */
static bool is_within(const Inst *mask, const Inst *wider) {
    for (unsigned depth = 0; depth < 8 && mask != wider; depth++) {
        if (!is_mask_and(mask))
            return false;
        mask = operand(mask, 0);
    }
    return mask == wider;
}

static Inst *fold_select(const Inst *inst) {
    Inst *condition = operand(inst, 0), *if_true = operand(inst, 1), *if_false = operand(inst, 2);
    if (is_true(condition) || is_poison(if_false) || if_true == if_false)
        return if_true;
    if (is_false(condition) || is_poison(if_true))
        return if_false;
    if (if_false->op == OP_SELECT && operand(if_false, 1) == if_true &&
        is_within(condition, operand(if_false, 0)))
        return if_false;
    return is_true(if_true) && is_false(if_false) ? condition : NULL;
}

static Inst *fold_phi(Plan *plan, const Inst *phi) {
    Inst *only = NULL;
    for (unsigned i = 0; i < phi->operands.count; i++) {
        Inst *value = operand(phi, i);
        if (value != phi && only && value != only)
            return NULL;
        only = value == phi ? only : value;
    }
    return only ?: plan_poison(plan, phi->type);
}

Inst *fold(Plan *plan, const Inst *inst) {
    if (op_is(inst->op, BINARY))
        return fold_binary(plan, inst);
    if (op_is(inst->op, CAST))
        return fold_cast(plan, inst);
    switch (inst->op) {
    case OP_SELECT:
        return fold_select(inst);
    case OP_PHI:
        return fold_phi(plan, inst);
    case OP_PTRADD:
        return is_constant_equal(operand(inst, 1), 0) ? operand(inst, 0) : NULL;
    case OP_ANY:
    case OP_ALL:
    case OP_FIRST_LANE:
        return operand(inst, 0)->block ? NULL : operand(inst, 0);
    default:
        return NULL;
    }
}
