#include "vectorize/choose/segments.h"

#include "bridge/cloning.h"
#include "report/report.h"
#include "vectorize/choose/levels.h"
#include "vectorize/judge/judge.h"
#include "vectorize/segment/cut.h"

enum { MAX_TRIALS = 24, LEAST_TRIPS = 32 };

static double best_cost(const Verdict *verdict) {
    return is_refused(verdict->plan) ? verdict->scalar_cost : verdict->candidates.items[0].cost;
}

static bool is_faster_in_segments(const Verdict *whole, IrLoop *copy) {
    Analyses *analyses = whole->plan->analyses;
    Arena *arena = arena_new();
    Motions *motions = find_motions(arena, analyses, copy);
    IrLoop *segment = ir_loop_of_block(analyses, cut_into_segments(motions).segment);
    Request request = whole->request;
    request.options.print_plans = false;
    Verdict part = judge_loop(arena, analyses, segment, request);
    /* Without a cost of its own, the loop as it stands is at best as fast as the scalar segment. */
    bool is_faster = !is_refused(part.plan) && required_gain(part.plan) * best_cost(&part) <
                                                   (best_cost(whole) ?: part.scalar_cost);
    arena_free(arena);
    return is_faster;
}

bool gains_by_segments(const Verdict *whole, unsigned *trials) {
    const Plan *plan = whole->plan;
    if (ir_loop_child_count(whole->loop) > 0 || is_directed(&whole->request) ||
        plan->refusal.kind == REFUSED_TARGET || *trials == MAX_TRIALS ||
        is_skipped(&whole->request.options, "segments") ||
        !find_motions(plan->arena, plan->analyses, whole->loop) ||
        expected_trips(plan->evolution, whole->loop, LEAST_TRIPS) < LEAST_TRIPS)
        return false;
    ++*trials;
    LLVMValueRef copy = ir_scratch_copy(plan->function);
    LLVMBasicBlockRef header = block_in_copy(copy, ir_loop_header(whole->loop));
    bool gains = is_faster_in_segments(whole, ir_loop_of_block(plan->analyses, header));
    ir_discard_copy(plan->analyses, copy);
    return gains;
}

static void describe(LLVMBasicBlockRef header, Report *report, const char *role) {
    Holder holder = header_holder(header);
    holder.kind->set(holder, report);
    report_forget_remarks(report);
    report_origin(report, FROM_SEGMENTS, role);
}

LLVMBasicBlockRef run_in_segments(Analyses *analyses, IrLoop *loop) {
    Arena *arena = arena_new();
    LLVMBasicBlockRef header = ir_loop_header(loop);
    Report *original = loop_report(analyses, loop);
    Segments made = cut_into_segments(find_motions(arena, analyses, loop));
    arena_free(arena);
    if (original) {
        describe(made.round, report_copy(original), "one after another");
        describe(header, report_copy(original), "the iterations between two");
        describe(made.rest, report_copy(original), "all the iterations, if they would be short");
    }
    return made.segment;
}
