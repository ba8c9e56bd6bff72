/* Pass an index through joins and loops, rather than the address made from it.
 *
 *     p = phi &nodes[root], &nodes[next]     =>     at = phi root, next
 *                                                   p = &nodes[at]
 *
 * LLVM prefers the first. But a vector of pointers takes twice the registers, and hides the base
 * that a gather wants. */
#include "vectorize/pass/pass.h"

/* The operand that carries the index, if `inst` is a step from an index to an address whose other
 * operand is available in `block`; otherwise -1. */
static int index_operand(const Inst *inst, const Block *block) {
    if (inst->op == OP_SEXT || inst->op == OP_ZEXT)
        return 0;
    int64_t scale;
    if (inst->op == OP_MUL)
        return is_constant(operand(inst, 1), &scale) ? 0 : -1;
    if (inst->op != OP_PTRADD || !is_uniform(operand(inst, 0)))
        return -1;
    const Block *home = operand(inst, 0)->block;
    return !home ||
                   (home != block && dominates(home, block) && region_contains(home->region, block))
               ? 1
               : -1;
}

/* What `model` would have to be given to yield `value`, or null. */
static Inst *index_within(Plan *plan, const Inst *model, int index, Inst *value) {
    LLVMTypeRef type = operand(model, index)->type;
    if (model->op == OP_PTRADD ? value == operand(model, 0) : is_constant_equal(value, 0))
        return plan_int(plan, type, 0);
    if (value->op != model->op || operand(value, index)->type != type)
        return NULL;
    return value->operands.count == 1 || operand(value, !index) == operand(model, !index)
               ? operand(value, index)
               : NULL;
}

static bool pass_index_instead(Plan *plan, Inst *join) {
    const Inst *model = NULL;
    for (unsigned i = 0; !model && i < join->operands.count; i++)
        model = index_operand(operand(join, i), join->block) >= 0 ? operand(join, i) : NULL;
    if (!model)
        return false;
    int index = index_operand(model, join->block);
    InstVec indices = {0};
    for (unsigned i = 0; i < join->operands.count; i++) {
        vec_push(plan->arena, &indices, index_within(plan, model, index, operand(join, i)));
        if (!vec_last(indices))
            return false;
    }

    Builder b = builder_before(plan, join);
    Inst *narrower = build_copy(&b, join);
    narrower->type = operand(model, index)->type;
    narrower->operands = indices;
    narrower->is_original = false;
    b = builder_after(plan, join);
    Inst *step = build_copy(&b, model);
    step->operands.items[index] = narrower;
    step->shape = join->shape;
    step->is_original = false;
    for (unsigned i = 0; i < join->operands.count; i++)
        step->flags &= operand(join, i)->op == model->op ? operand(join, i)->flags : ~0U;
    inst_replace(join, step);
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    enum { MAX_STEPS = 6 };
    (void)context;
    unsigned steps = 0;
    for (bool progress = true; progress && steps < MAX_STEPS; steps += progress) {
        progress = false;
        InstVec insts = plan_list_insts(plan);
        vec_each (inst, insts)
            if ((inst->op == OP_PHI || inst->op == OP_ESCAPE) && is_varying(inst) &&
                (type_is_pointer(inst->type) || inst->type == int_type(plan, 64)))
                progress |= pass_index_instead(plan, inst);
    }
    return steps > 0;
}

const Pass pass_carry_indices = {
    .form = FORM_SCALAR,
    .before = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
