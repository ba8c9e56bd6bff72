/* Count a divergent loop's trips by subtracting its mask, instead of blending in a scalar counter.
 *
 *     kept = select live, (spread k), kept     =>     kept = kept - (sext live)
 *
 * A lane is on from the first trip to its last, so the two agree. */
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/rebuild.h"
#include "vectorize/passes.h"

/* Masks come out as wide as what is compared, and narrowing them costs more than a wide count. */
static bool compares_mostly_64_bits(const Plan *plan, const Region *region) {
    int balance = 0;
    for (unsigned order = region->header->order; order <= region->latch->order; order++)
        each_inst (inst, plan->blocks.items[order])
            if ((inst->op == OP_ICMP || inst->op == OP_FCMP) && is_varying(inst))
                balance += type_bits(plan, operand(inst, 0)->type) == 64 ? 1 : -1;
    return balance > 0;
}

static bool count_lanes(Plan *plan, Region *region, Inst *kept) {
    Inst *blend = value_from_latch(kept);
    if (!is_poison(value_on_entry(kept)) || blend->op != OP_SELECT || operand(blend, 2) != kept ||
        operand(blend, 0) != region->header->mask || !is_uniform(operand(blend, 1)) ||
        !type_is_integer(kept->type) || type_is_bool(kept->type))
        return false;
    Builder b = builder_at_end(plan, region->preheader);
    int64_t step;
    if (!find_step(plan, region, operand(blend, 1), &step) || (step != 1 && step != -1))
        return false;
    Inst *first = rebuild(&(Rebuilder){.b = b, .loop = region}, operand(blend, 1));
    if (!first)
        return false;
    LLVMTypeRef type = type_bits(plan, kept->type) < 64 && compares_mostly_64_bits(plan, region)
                           ? int_type(plan, 64)
                           : kept->type;
    first = build_resize(&b, build_binary_int(&b, OP_SUB, first, step), type);
    Inst *count = build_phi(plan, region->header, type);
    b = builder_before(plan, blend);
    Inst *minus_one = build_cast(&b, OP_SEXT, operand(blend, 0), type);
    Inst *next = build_binary(&b, step > 0 ? OP_SUB : OP_ADD, count, minus_one);
    vec_each (from, region->header->predecessors)
        vec_push(plan->arena, &count->operands, from == region->latch ? next : first);
    inst_replace(blend, build_resize(&b, next, kept->type));
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = false;
    vec_each (region, plan->regions)
        each_phi (phi, region->header)
            changed |= is_divergent(region) && count_lanes(plan, region, phi);
    return changed;
}

const Pass pass_lane_counters = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
