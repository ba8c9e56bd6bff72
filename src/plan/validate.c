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

static const char *flaw_in_edges(const Validator *validator, const Block *block) {
    for (unsigned i = 0; i < successor_count(block); i++)
        if (!vec_has(block->successors[i]->predecessors, block))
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
    const Plan *plan = validator->plan;
    if (plan->form == FORM_LINEAR && plan->fresh & PLAN_SHAPES && !is_uniform(block->condition))
        return "its condition varies";
    return NULL;
}

static bool has_its_operands(const Inst *inst) {
    unsigned count = inst->operands.count;
    switch (inst->op) {
    case OP_SELECT:
        return count == 3;
    case OP_ICMP:
    case OP_FCMP:
    case OP_PTRADD:
    case OP_INDUCTION:
        return count == 2;
    default:
        return op_is(inst->op, BINARY) ? count == 2 : !op_is(inst->op, CAST) || count == 1;
    }
}

static bool has_matching_types(const Inst *inst) {
    if (op_is(inst->op, BINARY))
        return operand(inst, 0)->type == inst->type && operand(inst, 1)->type == inst->type;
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

static const char *flaw_in_form(const Plan *plan, const Inst *inst) {
    bool is_variable = inst->op == OP_READ || inst->op == OP_WRITE;
    bool allows_variables = plan->form == FORM_VARIABLES ||
                            (plan->form == FORM_SCALAR && plan->reached & VARIABLES_ADDED);
    if (is_variable && !allows_variables)
        return "this form has no variables";
    if (is_variable && (uint64_t)inst->detail >= plan->variables.count)
        return "there is no such variable";
    if ((inst->op == OP_PHI || inst->op == OP_ESCAPE) && plan->form == FORM_VARIABLES)
        return "this form has variables in its place";
    if (inst->mask && !(plan->reached & MASKS_MADE))
        return "masks have not been made";
    if (inst->op == OP_SPREAD && !(plan->reached & VECTORS_EXPLICIT))
        return "vectors have not been made explicit";
    return NULL;
}

static const char *flaw_in_flags(const Plan *plan, const Inst *inst) {
    bool is_load = inst->op == OP_LOAD, is_call = inst->op == OP_CALL;
    const struct {
        InstFlag flags;
        bool suits;
        Milestone from;
    } rules[] = {
        {ALL_LANES, is_access(inst) || inst->op == OP_WRITE, 0},
        {SPANS_FIELDS | ONE_OBJECT, is_access(inst), 0},
        {OWN_MEMORY, is_access(inst), ARRAYS_PRIVATIZED},
        {NONTEMPORAL | PREFETCHES, is_access(inst), ADDRESSES_SPLIT},
        {REREAD, is_load, ADDRESSES_SPLIT},
        {FEW_LANES, is_load, 0},
        {LANE_BY_LANE | ORDERS_ERRNO, is_call, 0},
        {ACTIVE_LANES, inst->op == OP_ANY, 0},
        {PAIRED_LANES, op_is(inst->op, CAST), LANES_PAIRED},
        {NARROW_FACTORS, inst->op == OP_MUL, LANES_PAIRED},
        {SUBTRACTS, inst->op == OP_FOLD, 0},
    };
    for (unsigned i = 0; i < COUNT_OF(rules); i++) {
        if (!(inst->flags & rules[i].flags))
            continue;
        if (!rules[i].suits)
            return "a flag does not suit its operation";
        if (rules[i].from & ~plan->reached)
            return "a flag is set too early";
    }
    return NULL;
}

static const char *flaw_in_group(const Inst *access) {
    const AccessGroup *group = access->access.group;
    bool is_listed = false, has_leader = false;
    vec_each (field, group->fields) {
        if (field && (field->block != access->block || field->op != access->op ||
                      field->access.group != group))
            return "a field of its group is not its like";
        is_listed |= field == access;
        has_leader |= field && field == group->leader;
    }
    return is_listed && has_leader ? NULL : "its group does not list it, or the leader";
}

static const char *flaw_in_access(const Plan *plan, const Inst *inst) {
    const Access *access = &inst->access;
    bool has_second = access->kind == ACCESS_SPACED || access->kind == ACCESS_INDEXED;
    if (inst->operands.count != 1U + has_second + (inst->op == OP_STORE))
        return "its operands do not suit its kind";
    if (has_second && !type_is_integer(operand(inst, 1)->type))
        return "its index or spacing is not an integer";
    if (access->kind != ACCESS_POINTERS && !(plan->reached & ADDRESSES_SPLIT))
        return "addresses have not been split";
    if (access->group && !(plan->reached & ACCESSES_GROUPED))
        return "accesses have not been grouped";
    return access->group ? flaw_in_group(inst) : NULL;
}

static const char *flaw_in_inst(const Validator *validator, const Inst *inst) {
    const Plan *plan = validator->plan;
    const char *flaw = flaw_in_form(plan, inst);
    if (flaw || (inst->flags & ~POISON_FLAGS && (flaw = flaw_in_flags(plan, inst))) ||
        (is_access(inst) && (flaw = flaw_in_access(plan, inst))))
        return flaw;
    if (inst->op == OP_PHI)
        return flaw_in_phi(inst);
    vec_each (value, inst->operands)
        if (!is_defined(validator, value, inst->block))
            return "an operand is not defined there";
    if (inst->mask &&
        (!is_defined(validator, inst->mask, inst->block) || !type_is_bool(inst->mask->type)))
        return "its mask is not a boolean defined there";
    if (!has_its_operands(inst))
        return "it has the wrong number of operands";
    return has_matching_types(inst) ? NULL : "the types do not match";
}

const char *plan_find_flaw(const Plan *plan) {
    if (plan->flow_digest != digest_of_edges(plan))
        return "edges have changed since the flow was analyzed";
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
