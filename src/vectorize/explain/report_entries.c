#include "vectorize/explain/report_entries.h"

#include "report/locations.h"
#include "report/track/remedy.h"
#include "report/vector_remarks.h"
#include "report/words.h"
#include "vectorize/cost/access_method.h"
#include "vectorize/explain/plan_holders.h"
#include "vectorize/math/vector_calls.h"

#include <llvm-c/DebugInfo.h>

static bool has_fallback(const Verdict *verdict) {
    return verdict->dependences->checks.count > 0 || verdict->plan->is_watchful;
}

static Report *original_report(const Verdict *verdict) {
    return report_of(header_holder(ir_loop_header(verdict->loop)));
}

static LLVMValueRef phi_that_carries(const Plan *plan, LLVMValueRef result) {
    vec_each (carried, plan->carried)
        if (result && carried.result == result)
            return carried.phi;
    return NULL;
}

static void name_conflicts(Report *report, const Dependences *dependences) {
    vec_each (conflict, dependences->conflicts)
        report_dependence(report, conflict.earlier, conflict.later, conflict.distance);
}

/* Returns false if the obstacle has no remark of its own. */
static bool name_obstacle(Report *report, const Verdict *verdict) {
    Refusal refusal = verdict->plan->refusal;
    LLVMValueRef culprit = refusal.culprit, phi = phi_that_carries(verdict->plan, culprit);
    bool is_access = LLVMIsALoadInst(culprit) || LLVMIsAStoreInst(culprit);
    if (refusal.kind == REFUSED_DEPENDENCE && culprit && refusal.other)
        name_conflicts(report, verdict->dependences);
    else if (refusal.kind == REFUSED_CARRIED_VALUE && phi)
        report_recurrence(report, verdict->loop, phi);
    else if (refusal.kind == REFUSED_FLOAT_ORDER && culprit)
        report_float_order(report, culprit);
    else if (refusal.kind == REFUSED_CALL && LLVMIsACallInst(culprit))
        report_scalar_call(report, culprit);
    else if (is_access && (LLVMGetVolatile(culprit) || refusal.kind == REFUSED_CALL))
        report_ordered_access(report, culprit);
    else if (refusal.kind == REFUSED_TRIP_COUNT)
        report_remark(report, UNCOUNTABLE);
    else if (refusal.kind == REFUSED_UNPROFITABLE)
        report_remark(report, UNPROFITABLE, refusal.reason);
    else
        return false;
    return true;
}

const char *describe_candidate(Arena *arena, const Candidate *candidate) {
    static const char *const kinds[] = {"whole", "overlapping", "masked"};
    Text text = text_new(arena);
    for (unsigned i = 0; i < candidate->stage_count; i++) {
        const Stage *stage = &candidate->stages[i];
        text_printf(&text, "%s%u x %u %s%s", i ? ", then " : "", stage->layout.width,
                    stage->layout.parts, kinds[stage->kind],
                    stage->compaction ? " and compacted" : "");
    }
    return text_string(&text);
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

static AccessForm form_of(const Stage *stage, const Inst *access) {
    bool is_masked = access->mask && !(access->flags & ALL_LANES);
    switch (access_method(stage->plan, access, stage->layout.width, is_masked)) {
    case METHOD_CONTIGUOUS:
        return is_masked ? BY_MASK : BY_UNIT_STRIDE;
    case METHOD_GROUP:
        return BY_STRIDE;
    case METHOD_PERMUTE:
    case METHOD_GATHER:
        return BY_INDEX;
    case METHOD_SCALAR:
        return BY_ONE_FOR_ALL;
    default:
        return BY_SCALARS;
    }
}

static void describe_body(Report *report, const Stage *stage) {
    Arena *arena = stage->plan->arena;
    ReportedAccessVec accesses = {0};
    vec_each (block, stage->plan->blocks)
        each_inst (inst, block)
            if (is_access(inst))
                vec_push(
                    arena, &accesses,
                    (ReportedAccess){inst->origin, form_of(stage, inst), inst->op == OP_STORE});
    report_accesses(report, accesses);
    vec_each (carried, stage->plan->carried)
        if (carried.kind == CARRIED_REDUCTION && carried.result)
            report_remark(report, REDUCTION, words_for_variable(arena, carried.result));
}

/* Vector math calls the library too, but only for rare arguments; those calls are not original. */
static void name_scalar_calls(Report *report, const Stage *stage) {
    ValueVec calls = {0};
    vec_each (block, stage->plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_CALL && inst->is_original && LLVMIsACallInst(inst->origin) &&
                is_varying(inst) && !choose_vector_form(inst, lanes_of(stage->layout)))
                vec_push(stage->plan->arena, &calls, inst->origin);
    report_scalar_calls(report, calls.items, calls.count);
}

static double winning_cost(const Verdict *verdict) {
    return verdict->candidates.items[0].cost / (verdict->jam ? verdict->jam->gain : 1);
}

static void describe_main_loop(Report *report, const Verdict *verdict, const Stage *stage) {
    report_vectorized(report, stage->layout.width, verdict->scalar_cost, winning_cost(verdict));
    if (stage->plan->has_packed_statements)
        report_remark(report, FIELDS_PACKED);
    if (verdict->dependences->scratch.areas.count > 0)
        report_remark(report, SCRATCH_COPIED);
    if (verdict->jam)
        report_remark(report, JAMMED_ROWS, verdict->jam->rows);
    if (stage->layout.parts > 1)
        report_remark(report, INTERLEAVED, stage->layout.parts);
    if (stage->kind == STAGE_MASKED)
        report_remark(report, TAIL_MASKED);
    if (has_fallback(verdict))
        report_remark(report_origin(report, FROM_VERSIONING, 1), VERSIONED,
                      verdict->dependences->overlap_checks > 0 || verdict->plan->is_watchful
                          ? "its iterations touch different memory"
                          : "its indices do not wrap around");
    if (report_level() >= 3)
        describe_body(report, stage);
    report_losers(report, verdict, 1);
    report_remark(report, VECTORIZED_BY, "Weft");
    name_scalar_calls(report, stage);
}

static void describe_tail(Report *report, const Stage *stage) {
    report_as_remainder(report);
    if (stage->kind == STAGE_MASKED)
        report_remark(report, REMAINDER_MASKED);
    else
        report_remark(report, REMAINDER_VECTORIZED);
    report_remark(report, VECTOR_LENGTH, stage->layout.width);
}

static void describe_levels(PlanReports *reports, const Verdict *verdict) {
    if (!verdict->inner_gains || verdict->plan->regions.count == 0)
        return;
    report_remark(reports->outermost, WON_CONTEST, verdict->scalar_cost / winning_cost(verdict),
                  verdict->scalar_cost / verdict->inner_cost);
    vec_each (loop, reports->plan->regions) {
        const LevelGain *inner =
            loop->header->origin ? map_get(verdict->inner_gains, loop->header->origin) : NULL;
        if (inner)
            report_remark(
                report_of(plan_loop_holder(reports, loop)), LOST_CONTEST,
                inner->obstacle
                    ?: arena_format(reports->plan->arena,
                                    "it would speed up only itself, an estimated %.1f times",
                                    inner->gain));
    }
}

static void describe_stage(PlanReports *reports, const Verdict *verdict, const Stage *stage,
                           bool is_main) {
    if (is_main)
        describe_main_loop(reports->outermost, verdict, stage);
    else
        describe_tail(reports->outermost, stage);
    if (stage->kind == STAGE_OVERLAPPING)
        report_remark(reports->outermost, TAIL_OVERLAPS);

    LLVMMetadataRef location = ir_loop_location(verdict->loop);
    vec_each (loop, stage->plan->regions) {
        Report *inner = report_of(plan_loop_holder(reports, loop));
        if (!is_main)
            report_forget_remarks(inner);
        report_remark(inner, RUNS_IN_LANES, location ? LLVMDILocationGetLine(location) : 0);
        if (loop->header->heads_divergent_loop && is_main)
            report_remark(inner, LANES_DIVERGE);
        if (stage->compaction && stage->compaction->start->compacted_loop == loop->header->origin)
            report_remark(inner, LANES_COMPACTED);
    }
    if (is_main)
        describe_levels(reports, verdict);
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
    bool is_fallback = has_fallback(verdict);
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
    PlanReports stages[JAMMED_STAGE + 1];
    unsigned numbers[JAMMED_STAGE + 1], count = 0; /* in the order in which they run */
    if (verdict->jam)
        numbers[count++] = JAMMED_STAGE;
    for (unsigned i = 0; i < winner->stage_count; i++)
        numbers[count++] = i;

    NestedReportVec nest = {0};
    for (unsigned i = 0; i < count; i++) {
        const Stage *stage =
            verdict->jam && i == 0 ? &verdict->jam->stage : &winner->stages[numbers[i]];
        stages[i] = plan_reports_import(stage->plan);
        describe_stage(&stages[i], verdict, stage, i == 0);
        plan_reports_list(&stages[i], &nest);
    }
    report_print_nest(verdict->plan->function, nest);
    for (unsigned i = 0; i < count; i++)
        hand_to_code(&stages[i], emission, numbers[i]);
    describe_original(verdict);
}
