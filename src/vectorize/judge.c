/* From a loop to its ranked candidates. */
#include "vectorize/verdict.h"

#include "options/options.h"
#include "plan/import.h"
#include "vectorize/passes.h"

/* A loop that a directive vouches for is vectorized unless the loss would be at least this. */
static const double TOLERATED_LOSS = 1.0;

static bool check_target(Plan *plan, TargetInfo *target) {
    return target_vector_bits(target) >= 64 ||
           refuse(plan, REFUSED_TARGET, NULL, "the target has no vector registers");
}

static Plan *plan_masked_tail(const Verdict *verdict) {
    const Plan *whole = verdict->plan;
    Plan *plan =
        plan_import(whole->arena, whole->analyses, whole->loop, verdict->request.serial_group);
    PassContext context = {&verdict->request, verdict->target, .has_partial_vectors = true};
    return plan_prepare(plan, &context) && plan_vectorize(plan, &context) ? plan : NULL;
}

/* Without masked loads and stores, a directive alone does not make vector code a gain. */
static bool is_worth_it(const Verdict *verdict) {
    const Request *request = &verdict->request;
    LLVMTypeRef vector = LLVMVectorType(int_type(verdict->plan, 32), 4);
    bool is_forced = options()->vector_lanes > 1 || request->width > 1 || !is_vouched(request) ||
                     target_has_masked_access(verdict->target, vector, true);
    return (request->is_demanded && is_forced) ||
           verdict->candidates.items[0].cost < TOLERATED_LOSS * verdict->scalar_cost;
}

Verdict judge_loop(Arena *arena, Analyses *analyses, IrLoop *loop, Request request) {
    Plan *plan = plan_import(arena, analyses, loop, request.serial_group);
    Verdict verdict = {loop, request, target_of(analyses, plan->function), plan,
                       .dependences = NULL};
    PassContext context = {&verdict.request, verdict.target, .has_partial_vectors = false};
    if (!check_target(plan, verdict.target) || !plan_prepare(plan, &context))
        return verdict;
    verdict.dependences = find_dependences(plan, &verdict.request);
    if (is_refused(plan))
        return verdict;

    analyze_shapes(plan);
    verdict.scalar_cost = estimate_cycles(plan, verdict.target, (Layout){1, 1});
    plan->has_shapes = false;
    if (!plan_vectorize(plan, &context))
        return verdict;

    Choices choices = {&verdict.request,           verdict.target,     verdict.dependences, plan,
                       plan_masked_tail(&verdict), verdict.scalar_cost};
    verdict.candidates = rank_candidates(&choices);
    if (verdict.candidates.count == 0)
        refuse(plan, REFUSED_LIMIT, NULL, "its private arrays are too large to copy for each lane");
    else if (!is_worth_it(&verdict))
        refuse(plan, REFUSED_UNPROFITABLE, NULL, "vector code would be no faster on this target");
    return verdict;
}
