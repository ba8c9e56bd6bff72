/* Offer the versioner whatever runs faster when a test at run time allows. A tail runs only once.
 */
#include "vectorize/pass/pass.h"
#include "vectorize/version/offers.h"

static bool run(Plan *plan, const PassContext *context) {
    unsigned ids = plan->inst_count;
    if (context->has_partial_vectors)
        return false;
    offer_full_masks(plan);
    offer_interiors(plan);
    offer_shared_indices(plan);
    return plan->inst_count > ids;
}

const Pass pass_versions = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
