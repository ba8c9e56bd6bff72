#include "plan/validate.h"

#include "plan/flow.h"

typedef struct {
    const Plan *plan;
    bool *is_passed; /* by id: the instructions that the walk has left behind */
} Validator;

static bool is_defined(const Validator *validator, const Inst *value, const Block *block) {
    if (!value->block)
        return value->op == OP_INPUT || value->op == OP_INVARIANT;
    return validator->is_passed[value->id] && dominates(value->block, block);
}

static bool has_predecessor(const Block *block, const Block *wanted) {
    vec_each (predecessor, block->predecessors)
        if (predecessor == wanted)
            return true;
    return false;
}

static const char *flaw_in_edges(const Validator *validator, const Block *block) {
    for (unsigned i = 0; i < successor_count(block); i++)
        if (!has_predecessor(block->successors[i], block))
            return "a successor does not list it";
    vec_each (predecessor, block->predecessors)
        if (predecessor->successors[0] != block && predecessor->successors[1] != block)
            return "a predecessor does not lead to it";
    if ((successor_count(block) == 0) != (block == validator->plan->exit))
        return "only the exit may lack a successor";
    if ((successor_count(block) == 2) != (block->condition != NULL))
        return "a condition goes with two successors";
    if (!block->condition)
        return NULL;
    if (!is_defined(validator, block->condition, block) || !type_is_bool(block->condition->type))
        return "its condition is not a boolean defined there";
    if (validator->plan->form == FORM_LINEAR && validator->plan->has_shapes &&
        !is_uniform(block->condition))
        return "its condition varies";
    return NULL;
}

static bool has_matching_types(const Inst *inst) {
    if (op_is(inst->op, BINARY))
        return inst->operands.count == 2 && operand(inst, 0)->type == inst->type &&
               operand(inst, 1)->type == inst->type;
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP:
        return operand(inst, 0)->type == operand(inst, 1)->type;
    case OP_SELECT:
        return type_is_bool(operand(inst, 0)->type) && operand(inst, 1)->type == inst->type &&
               operand(inst, 2)->type == inst->type;
    case OP_LOAD:
    case OP_STORE:
    case OP_PTRADD:
        return type_is_pointer(operand(inst, 0)->type);
    default:
        return true;
    }
}

static const char *flaw_in_phi(const Inst *phi) {
    if (phi->previous && phi->previous->op != OP_PHI)
        return "a phi follows other instructions";
    if (phi->operands.count != phi->block->predecessors.count)
        return "a phi needs an operand for each predecessor";
    vec_each (value, phi->operands) {
        const Block *from = phi->block->predecessors.items[value_index];
        bool is_removed = !value->block && value->op != OP_INPUT && value->op != OP_INVARIANT;
        if (is_removed || !inst_dominates_block_end(value, from))
            return "an operand is not defined on its edge";
        if (value->type != phi->type)
            return "the types do not match";
    }
    return NULL;
}

static const char *flaw_in_inst(const Validator *validator, const Inst *inst) {
    if (inst->op == OP_PHI)
        return flaw_in_phi(inst);
    vec_each (value, inst->operands)
        if (!is_defined(validator, value, inst->block))
            return "an operand is not defined there";
    if (inst->mask &&
        (!is_defined(validator, inst->mask, inst->block) || !type_is_bool(inst->mask->type)))
        return "its mask is not a boolean defined there";
    return has_matching_types(inst) ? NULL : "the types do not match";
}

const char *plan_find_flaw(const Plan *plan) {
    Validator validator = {plan, NEW_ARRAY(plan->arena, bool, plan->inst_count)};
    vec_each (block, plan->blocks) {
        const char *flaw;
        each_inst (inst, block) {
            if ((flaw = flaw_in_inst(&validator, inst)))
                return arena_format(plan->arena, "%s %%%u in b%u: %s", op_table[inst->op].name,
                                    inst->id, block->id, flaw);
            validator.is_passed[inst->id] = true;
        }
        if ((flaw = flaw_in_edges(&validator, block)))
            return arena_format(plan->arena, "b%u: %s", block->id, flaw);
    }
    return NULL;
}
