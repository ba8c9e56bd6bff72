/* Keep as masks the variables that are only ever 0 or 1.
 *
 *     seen = phi i8 0, next                    seen = phi i1 false, next
 *     next = select c, 1, seen         =>      next = select c, true, seen
 *     branch (trunc seen)                      branch seen
 *
 * A C `bool` that goes round a loop stays a byte, and each use would convert it. */
#include "vectorize/passes.h"

static bool chooses(const Inst *inst) {
    return inst->op == OP_PHI || inst->op == OP_SELECT || inst->op == OP_ESCAPE ||
           inst->op == OP_AND || inst->op == OP_OR || inst->op == OP_XOR;
}

static bool is_widened_bool(const Inst *value) {
    return value->op == OP_ZEXT && type_is_bool(operand(value, 0)->type);
}

static bool is_known_flag(const Inst *value) {
    return is_constant_equal(value, 0) || is_constant_equal(value, 1) || is_poison(value) ||
           is_widened_bool(value);
}

/* All that choose among flags, by id: each is taken to until one of its operands is not. */
static bool *find_flags(Plan *plan, InstVec insts, const InstVec *users) {
    bool *is_flag = NEW_ARRAY(plan->arena, bool, plan->inst_count);
    InstVec doubtful = {0};
    vec_each (inst, insts) {
        is_flag[inst->id] = is_varying(inst) && chooses(inst) && inst->type == int_type(plan, 8);
        if (is_flag[inst->id])
            vec_push(plan->arena, &doubtful, inst);
    }
    while (doubtful.count > 0) {
        Inst *inst = vec_pop(&doubtful);
        for (unsigned i = inst->op == OP_SELECT; is_flag[inst->id] && i < inst->operands.count;
             i++) {
            if (is_flag[operand(inst, i)->id] || is_known_flag(operand(inst, i)))
                continue;
            is_flag[inst->id] = false;
            vec_each (user, users[inst->id])
                vec_push(plan->arena, &doubtful, user);
        }
    }
    return is_flag;
}

static Inst *as_bool(Plan *plan, Inst *value) {
    if (is_poison(value))
        return plan_poison(plan, int_type(plan, 1));
    return is_widened_bool(value) ? operand(value, 0)
                                  : plan_bool(plan, is_constant_equal(value, 1));
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    InstVec insts = plan_list_insts(plan), masks = {0};
    const bool *is_flag = find_flags(plan, insts, plan_find_users(plan->arena, plan));
    bool goes_round = false;
    vec_each (inst, insts)
        goes_round |= is_flag[inst->id] && inst->op == OP_PHI && is_header(inst->block);
    vec_each (inst, insts) {
        if (!goes_round || !is_flag[inst->id])
            continue;
        Builder b = builder_before(plan, inst);
        Inst *mask = build_copy(&b, inst);
        mask->type = int_type(plan, 1);
        mask->is_original = false;
        vec_push(plan->arena, &masks, mask);
        b = builder_after(plan, inst);
        inst_replace(inst, build_inst(&b, OP_ZEXT, inst->type, mask, NULL, NULL));
    }
    vec_each (mask, masks)
        for (unsigned i = mask->op == OP_SELECT; i < mask->operands.count; i++)
            mask->operands.items[i] = as_bool(plan, operand(mask, i));
    return goes_round;
}

const Pass pass_flags = {.form = FORM_SCALAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
