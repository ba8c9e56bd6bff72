/* Leave the mask of a divergent loop off the loads that each of its trips repeats.
 *
 *     do {
 *         for (k = 0; k < m; k++) sum = sum * x + a[k][i];
 *     } while (not converged);
 *
 * A lane that has left made the very same loads in its first trip, so it can go on making them. */
#include "vectorize/analysis/loads.h"
#include "vectorize/pass/pass.h"

static bool visit(Plan *plan, const PassContext *context, Inst *load) {
    (void)context;
    const Region *loop = load->block->region;
    while (loop && !is_divergent(loop))
        loop = loop->parent;
    if (load->op != OP_LOAD || !is_varying(load) || load->flags & OWN_MEMORY || !loop ||
        is_innermost(plan, loop) || !is_safe_after_leaving(plan, load, loop))
        return false;
    load->flags |= REREAD;
    return true;
}

const Pass pass_rereads = {
    .form = FORM_SCALAR,
    .after = ADDRESSES_SPLIT,
    .reaches = REREADS_MARKED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .visit_inst = visit,
};
