/* Load the fields of a struct that all lanes share ahead of the branches that want them.
 *
 *     k = load rule->kind                      k = load rule->kind; m = load rule->mask
 *     if (k == kind[i])               =>       if (k == kind[i])
 *         m = load rule->mask                      ...
 *
 * Under a branch that lanes disagree on, a scalar load needs a test that some lane is on. A chain
 * of such tests is seldom foreseen, and costs more than the work that it skips. */
#include "plan/import.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/loads.h"
#include "vectorize/pass/pass.h"

static bool lanes_part_between(const Plan *plan, const Block *earlier, const Block *block) {
    for (unsigned order = earlier->order; order < block->order; order++)
        if (has_divergent_branch(plan->blocks.items[order]))
            return true;
    return false;
}

static bool visit(Plan *plan, const PassContext *context, Inst *load) {
    (void)context;
    const Region *loop = load->block->region;
    if (load->op != OP_LOAD || !loop || !is_uniform(load) || load->flags & OWN_MEMORY ||
        checks_every_byte(plan->function))
        return false;
    Inst *witness = access_that_vouches_for(plan, load);
    if (!witness || !lanes_part_between(plan, witness->block, load->block) ||
        writers_of(plan, load, loop).count > 0)
        return false;
    Builder b = builder_after(plan, witness);
    Place place = place_of(load);
    Inst *address = build_ptradd(&b, place.base, plan_int(plan, offset_type(plan), place.offset));
    Inst *early = build_copy(&b, load);
    early->operands.items[0] = address;
    early->access.alignment = 1;
    early->is_original = false;
    early->flags |= SPANS_FIELDS;
    inst_replace(load, early);
    return true;
}

const Pass pass_shared_fields = {
    .form = FORM_SCALAR,
    .after = ARRAYS_PRIVATIZED,
    .before = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .visit_inst = visit,
};
