/* Make vectors explicit. A varying value is a vector; a uniform or strided one is a scalar, that
 * of lane 0. Where a vector is wanted of a scalar, it is spread, once, next to its definition.
 *
 *     y = fmul x, gain     =>     g = spread gain
 *                                 y = fmul x, g
 */
#include "vectorize/cost/packing.h"
#include "vectorize/pass/pass.h"

static bool access_wants_vector(const Inst *access, unsigned index) {
    bool is_value = access->op == OP_STORE && index == access->operands.count - 1;
    if (is_value)
        return access->access.kind != ACCESS_UNIFORM || !is_uniform(operand(access, index));
    return access->access.kind == (index == 0 ? ACCESS_POINTERS : ACCESS_INDEXED);
}

static bool wants_vector(const Inst *inst, unsigned index) {
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE:
        return access_wants_vector(inst, index);
    case OP_ANY:
    case OP_ALL:
    case OP_CARRY:
    case OP_FOLD:
    case OP_LEAVE:
    case OP_COUNT_LANES:
    case OP_LAST_LANE:
        return true;
    case OP_CALL:
    case OP_SERIAL:
    case OP_SEQUENCE:
    case OP_WATCH:
    case OP_LAST:
    case OP_SAMPLE:
        return !is_uniform(operand(inst, index));
    case OP_PACK:
        return index % 2 == 0 && !counts_lanes(operand(inst, index));
    case OP_INDUCTION:
        return false;
    case OP_CLAMPED_FOLD:
        return index == 0;
    case OP_SCALED_SUM:
        return index < 4;
    case OP_SELECT:
        return is_varying(inst) && index > 0;
    case OP_INTRINSIC:
        return is_varying(inst) && !intrinsic_takes_scalar((unsigned)inst->detail, index);
    default:
        return is_varying(inst);
    }
}

static Inst *as_vector(Plan *plan, Map *spreads, Inst *value) {
    if (is_varying(value))
        return value;
    Inst *spread = map_get(spreads, value);
    if (!spread) {
        Builder b = value->block ? builder_after(plan, value) : builder_at_start(plan, plan->entry);
        spread = build_inst(&b, OP_SPREAD, value->type, value, NULL, NULL);
        spread->shape.kind = SHAPE_VARYING;
        map_put(plan->arena, spreads, value, spread);
    }
    return spread;
}

/* Lane 0 stands for all lanes, even when it is off or its own value would be poison. */
static void drop_lane_specific_flags(Inst *inst) {
    vec_each (value, inst->operands)
        if (!is_varying(inst) && !is_uniform(value))
            inst->flags &= ~(unsigned)POISON_FLAGS;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    Map spreads = {0};
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (inst->op == OP_SPREAD)
                continue;
            drop_lane_specific_flags(inst);
            vec_each (value, inst->operands)
                if (wants_vector(inst, value_index))
                    inst->operands.items[value_index] = as_vector(plan, &spreads, value);
            if (inst->mask)
                inst->mask = as_vector(plan, &spreads, inst->mask);
        }
    }
    return true;
}

const Pass pass_spread = {
    .form = FORM_LINEAR,
    .reaches = VECTORS_EXPLICIT,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
