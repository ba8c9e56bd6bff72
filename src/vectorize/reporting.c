#include "vectorize/reporting.h"

#include "report/vector_remarks.h"
#include "report/words.h"
#include "vectorize/plan_reports.h"

#include <llvm-c/DebugInfo.h>

static Report *original_report(const Verdict *verdict) {
    return report_of(header_holder(ir_loop_header(verdict->loop)));
}

static LLVMValueRef phi_that_carries(const Plan *plan, LLVMValueRef result) {
    vec_each (carried, plan->carried)
        if (result && carried.result == result)
            return carried.phi;
    return NULL;
}

/* Returns false if the obstacle has no remark of its own. */
static bool name_obstacle(Report *report, const Verdict *verdict) {
    Refusal refusal = verdict->plan->refusal;
    LLVMValueRef culprit = refusal.culprit, phi = phi_that_carries(verdict->plan, culprit);
    bool is_access = LLVMIsALoadInst(culprit) || LLVMIsAStoreInst(culprit);
    if (refusal.kind == REFUSED_DEPENDENCE && culprit && refusal.other)
        report_dependence(report, refusal.other, culprit, verdict->dependences->limit.distance);
    else if (refusal.kind == REFUSED_CARRIED_VALUE && phi)
        report_recurrence(report, verdict->loop, phi);
    else if (refusal.kind == REFUSED_FLOAT_ORDER && culprit)
        report_float_order(report, culprit);
    else if (refusal.kind == REFUSED_CALL && LLVMIsACallInst(culprit))
        report_scalar_call(report, culprit);
    else if (is_access && (LLVMGetVolatile(culprit) || refusal.kind == REFUSED_CALL))
        report_ordered_access(report, culprit);
    else if (refusal.kind == REFUSED_TRIP_COUNT)
        report_uncountable(report);
    else if (refusal.kind == REFUSED_UNPROFITABLE)
        report_remark(report, UNPROFITABLE, refusal.reason);
    else
        return false;
    return true;
}

static void report_losers(Report *report, const Verdict *verdict, unsigned first) {
    for (unsigned i = first; report_level() >= 3 && i < verdict->candidates.count; i++) {
        const Candidate *candidate = &verdict->candidates.items[i];
        report_remark(report, CANDIDATE_LOST, describe_candidate(verdict->plan->arena, candidate),
                      candidate->cost);
    }
}

void report_refusal(const Verdict *verdict) {
    Report *report = original_report(verdict);
    if (!report)
        return;
    Refusal refusal = verdict->plan->refusal;
    report_forget_refusals(report);
    if (!name_obstacle(report, verdict))
        report_obstacle(report, refusal.reason, refusal.culprit);
    report_remedy(report, ir_loop_header(verdict->loop));
    if (verdict->candidates.count > 0)
        report_remark(report, SCALAR_COST, verdict->scalar_cost);
    report_losers(report, verdict, 0);
}

static AccessForm form_of(const Verdict *verdict, const Stage *stage, const Inst *access) {
    bool is_masked = access->mask && !(access->flags & ALL_LANES);
    switch (access_method(stage->plan, verdict->target, access, stage->layout.width, is_masked)) {
    case METHOD_CONTIGUOUS:
        return is_masked ? BY_MASK : BY_UNIT_STRIDE;
    case METHOD_GROUP:
        return BY_STRIDE;
    case METHOD_GATHER:
        return BY_INDEX;
    case METHOD_SCALAR:
        return BY_ONE_FOR_ALL;
    default:
        return BY_SCALARS;
    }
}

static void describe_body(Report *report, const Verdict *verdict, const Stage *stage) {
    Arena *arena = stage->plan->arena;
    ReportedAccessVec accesses = {0};
    vec_each (block, stage->plan->blocks)
        each_inst (inst, block)
            if (is_access(inst))
                vec_push(arena, &accesses,
                         (ReportedAccess){inst->origin, form_of(verdict, stage, inst),
                                          inst->op == OP_STORE});
    report_accesses(report, accesses);
    vec_each (carried, stage->plan->carried)
        if (carried.kind == CARRIED_REDUCTION && carried.result)
            report_remark(report, REDUCTION, words_for_variable(arena, carried.result));
}

static void describe_main_loop(Report *report, const Verdict *verdict) {
    const Candidate *winner = &verdict->candidates.items[0];
    const Stage *stage = &winner->stages[0];
    report_vectorized(report, stage->layout.width, verdict->scalar_cost, winner->cost);
    if (stage->layout.parts > 1)
        report_remark(report, INTERLEAVED, stage->layout.parts);
    if (stage->kind == STAGE_MASKED)
        report_remark(report, TAIL_MASKED);
    if (verdict->dependences->checks.count > 0)
        report_remark(report_origin(report, FROM_VERSIONING, 1), VERSIONED,
                      "its iterations touch different memory");
    if (report_level() >= 3)
        describe_body(report, verdict, stage);
    report_losers(report, verdict, 1);
}

static void describe_tail(Report *report, const Stage *stage) {
    report_as_remainder(report);
    if (stage->kind == STAGE_MASKED)
        report_remark(report, REMAINDER_MASKED);
    else
        report_remark(report, REMAINDER_VECTORIZED);
    report_remark(report, VECTOR_LENGTH, stage->layout.width);
}

static void describe_stage(PlanReports *reports, const Verdict *verdict, unsigned index) {
    const Stage *stage = &verdict->candidates.items[0].stages[index];
    if (index == 0)
        describe_main_loop(reports->outermost, verdict);
    else
        describe_tail(reports->outermost, stage);
    if (stage->kind == STAGE_OVERLAPPING)
        report_remark(reports->outermost, TAIL_OVERLAPS);

    LLVMMetadataRef location = ir_loop_location(verdict->loop);
    vec_each (loop, stage->plan->regions) {
        Report *inner = report_of(plan_loop_holder(reports, loop));
        if (index > 0)
            report_forget_remarks(inner);
        report_remark(inner, RUNS_IN_LANES, location ? LLVMDILocationGetLine(location) : 0);
        if (loop->header->heads_divergent_loop && index == 0)
            report_remark(inner, LANES_DIVERGE);
        if (stage->compaction && stage->compaction->start->compacted_loop == loop->header->origin)
            report_remark(inner, LANES_COMPACTED);
    }
}

/* The emitter has listed the inner loops in the order of their latches, and by their originals. */
static void hand_to_code(PlanReports *reports, const Emission *emission, unsigned stage) {
    Map taken = {0};
    vec_each (emitted, emission->inner_loops) {
        vec_each (loop, reports->plan->regions) {
            if (emitted.stage != stage || loop->header->origin != emitted.original_header ||
                map_get(&taken, loop))
                continue;
            map_put(reports->plan->arena, &taken, loop, loop);
            report_move(plan_loop_holder(reports, loop), header_holder(emitted.header));
            break;
        }
    }
    report_move(plan_loop_holder(reports, NULL), header_holder(emission->stage_headers[stage]));
    if (reports->region)
        report_preserve_lost(plan_region_holder(reports));
}

/* The original loop stays for what the stages leave, or for when a check fails, or not at all. */
static void describe_original(const Verdict *verdict) {
    const Candidate *winner = &verdict->candidates.items[0];
    bool covers_all = winner->stages[winner->stage_count - 1].kind == STAGE_MASKED &&
                      verdict->plan->ends_at_latch;
    bool is_fallback = verdict->dependences->checks.count > 0;
    Report *report = original_report(verdict);
    if (covers_all && is_fallback)
        report_forget_remarks(report);
    else
        report_as_remainder(report);
    if (is_fallback)
        report_remark(report_origin(report, FROM_VERSIONING, 2), FALLBACK);
}

void report_success(const Verdict *verdict, const Emission *emission) {
    if (!report_is_on())
        return;
    const Candidate *winner = &verdict->candidates.items[0];
    PlanReports stages[MAX_STAGES];
    NestedReportVec nest = {0};
    for (unsigned i = 0; i < winner->stage_count; i++) {
        stages[i] = plan_reports_import(winner->stages[i].plan);
        describe_stage(&stages[i], verdict, i);
        plan_reports_list(&stages[i], &nest);
    }
    report_print_nest(verdict->plan->function, nest);
    for (unsigned i = 0; i < winner->stage_count; i++)
        hand_to_code(&stages[i], emission, i);
    describe_original(verdict);
}
