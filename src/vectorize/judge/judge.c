#include "vectorize/judge/judge.h"

#include "formats/loop_properties.h"
#include "plan/clone.h"
#include "plan/import.h"
#include "target/tested_targets.h"
#include "vectorize/judge/runner.h"
#include "vectorize/judge/slow_paths.h"
#include "vectorize/legality/likely_steps.h"
#include "vectorize/legality/source_order.h"
#include "vectorize/legality/stride_tests.h"
#include "vectorize/legality/wrapping.h"

static const double TOLERATED_GAIN = 0.6;
static const double SURE_GAIN = 1.4; /* where the estimate has to guess how many lanes are busy */
static const double MOSTLY = 0.75;
static const double LIGHT_CYCLES = 8;

static bool check_target(Plan *plan) {
    const char *objection = objection_to_target(plan->function, plan->machine.costs);
    return !objection || refuse(plan, REFUSED_TARGET, NULL, "%s", objection);
}

static bool vectorize_plan(Plan *plan, const Verdict *verdict, PlanPhase phase,
                           bool has_partial_vectors) {
    return plan_vectorize(plan, &(PassContext){&verdict->request, has_partial_vectors, phase,
                                               verdict->dependences, verdict->exact_values});
}

Plan *plan_variant(const Verdict *verdict, PlanPhase phase, bool has_partial_vectors) {
    Plan *plan = plan_clone(verdict->scalar_plan);
    return vectorize_plan(plan, verdict, phase, has_partial_vectors) ? plan : NULL;
}

/* `collapse` suggests that rows are short, and a few cheap iterations are quickest as scalars. */
static bool is_light_row(const Verdict *verdict) {
    IrLoop *outer = ir_loop_parent(verdict->loop);
    return outer && loop_id_property(ir_loop_id(outer), LOOP_ROWS) &&
           verdict->scalar_cost < LIGHT_CYCLES;
}

/* Unasked, only mask registers or short rows make a masked tail worth its while, and only a loop
 * that gains without one is planned again. */
static CandidateVec find_candidates(const Verdict *verdict) {
    Choices choices =
        choices_of(&verdict->request, verdict->dependences, verdict->plan, verdict->scalar_cost);
    if (verdict->plan->search || is_light_row(verdict))
        return rank_candidates(&choices);
    if (!is_directed(&verdict->request)) {
        CandidateVec unmasked = rank_candidates(&choices);
        if ((verdict->plan->machine.mask_registers == 0 && !choices.is_ragged) ||
            unmasked.count == 0 || unmasked.items[0].cost >= verdict->scalar_cost)
            return unmasked;
    }
    choices.masked = plan_variant(verdict, PHASE_WHOLE, true);
    return rank_candidates(&choices);
}

/* A directive that vouches for a loop is followed even at an estimated loss, but for two cases in
 * which the loss is sure: with no masked loads and stores, and where nearly all the work is gathers
 * that a scalar loop does just as fast, as in the rows of a sparse matrix. */
static bool is_worth_it(const Verdict *verdict) {
    const Request *request = &verdict->request;
    const Candidate *best = &verdict->candidates.items[0];
    double gain = verdict->scalar_cost / best->cost;
    if (request->options.vector_lanes > 1 || request->width > 1)
        return true;
    if (!is_vouched(request))
        return request->is_demanded || gain >= 1;
    if (!can_mask(&verdict->plan->machine, int_type(verdict->plan, 32), true))
        return gain >= (has_divergent_loop(verdict->plan) ? SURE_GAIN : 1);
    return gain >= TOLERATED_GAIN ||
           share_of_gathers(verdict->plan, best->stages[0].layout) < MOSTLY;
}

Verdict prepare_loop(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop,
                     Request request) {
    evolution = evolution ?: evolution_of(analyses, ir_loop_function(loop));
    Plan *plan = plan_import(arena, analyses, evolution, loop, request.serial_group);
    restore_order_of_arms(plan, &request);
    Verdict verdict = {loop, request, plan, .dependences = NULL};
    if (check_target(plan))
        plan_prepare(plan, &(PassContext){&request, .has_partial_vectors = false});
    return verdict;
}

Verdict judge_loop(Arena *arena, Analyses *analyses, IrLoop *loop, Request request) {
    return judge_prepared_loop(prepare_loop(arena, analyses, NULL, loop, request));
}

static Verdict judge_legal_plan(Verdict verdict, Dependences *dependences) {
    Plan *plan = verdict.plan;
    guess_slow_paths(plan, &verdict.request);
    analyze_shapes(plan);
    verdict.scalar_cost = estimate_cycles(plan, (Layout){1, 1}, &verdict.inner_cycles);
    verdict.light_cost = estimate_light_cycles(plan, (Layout){1, 1});
    verdict.exact_values = assume_no_wrapping(plan, dependences);
    verdict.scalar_plan = plan_clone(plan);
    if (!vectorize_plan(plan, &verdict, PHASE_WHOLE, false))
        return verdict;

    verdict.candidates = find_candidates(&verdict);
    if (verdict.candidates.count == 0)
        refuse(plan, REFUSED_LIMIT, NULL, "its private arrays are too large to copy for each lane");
    else if (!is_worth_it(&verdict))
        refuse(plan, REFUSED_UNPROFITABLE, NULL, "vector code would be no faster on this target");
    return verdict;
}

Verdict judge_as_it_stands(Verdict verdict) {
    Plan *plan = verdict.plan;
    if (is_refused(plan))
        return verdict;
    Dependences *dependences = find_dependences(plan, &verdict.request, verdict.speculation,
                                                &verdict.trusted, verdict.may_watch);
    verdict.dependences = dependences;
    if (is_refused(plan))
        return verdict;
    Verdict judged = judge_legal_plan(verdict, dependences);
    if (!is_refused(plan) || dependences->watches.count == 0)
        return judged;
    refuse_for_conflicts(plan, dependences);
    return verdict;
}

/* A check ahead of the loop is cheaper than a watch. */
static bool may_gain_by_speculation(const Verdict *verdict) {
    RefusalKind kind = verdict->plan->refusal.kind;
    bool is_proven = verdict->dependences && first_conflict(verdict->dependences).distance > 0 &&
                     !verdict->dependences->scratch.is_unsettled;
    return (verdict->plan->is_watchful || (kind == REFUSED_DEPENDENCE && !is_proven) ||
            kind == REFUSED_TRIP_COUNT || kind == REFUSED_CARRIED_VALUE) &&
           !is_vouched(&verdict->request) && !verdict->request.ignores_unproven;
}

/* The new verdict takes the place of the plain one, unless it is refused and that is not. */
static bool judge_again(const Speculation *speculation, void *state) {
    Verdict *plain = state;
    Verdict verdict = prepare_loop(plain->plan->arena, plain->plan->analyses,
                                   speculation->evolution, plain->loop, plain->request);
    verdict.speculation = speculation;
    verdict.may_watch = true;
    verdict = judge_as_it_stands(verdict);
    if (!is_refused(verdict.plan) || is_refused(plain->plan))
        *plain = verdict;
    return !is_refused(verdict.plan);
}

Verdict judge_prepared_loop(Verdict prepared) {
    prepared.may_watch = true;
    Verdict verdict = judge_as_it_stands(prepared);
    const Plan *plan = verdict.plan;
    StrideVec strides = find_descriptor_strides(plan->arena, plan->evolution, plan->loop);
    guess_steps(plan->arena, plan->analyses, plan->evolution, plan->loop, &strides);
    add_stride_tests(plan->arena, plan->loop, &strides);
    if (strides.count > 0 || may_gain_by_speculation(&verdict))
        plan_speculatively(plan->arena, plan->analyses, plan->loop, strides, judge_again, &verdict);
    return verdict;
}
