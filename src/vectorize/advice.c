#include "vectorize/advice.h"

#include "formats/loop_properties.h"
#include "vectorize/verdict.h"

static const double WORTH_MENTIONING = 1.2;

/* The mildest first. */
static const struct {
    const char *remedy, *promise;
    bool ignores_unproven, may_reorder, vouches;
} remedies[] = {
    {"`#pragma ivdep`", "no iteration touches memory that another writes",
     .ignores_unproven = true},
    {"-ffast-math, or `#pragma omp simd reduction(...)`", "rounding may differ",
     .may_reorder = true},
    {"`#pragma omp simd`", "the iterations are independent", .vouches = true},
    {"`#pragma omp simd reduction(...)`", "the iterations are independent and rounding may differ",
     .may_reorder = true, .vouches = true},
};

static double gain_with(Analyses *analyses, IrLoop *loop, Request request) {
    Arena *arena = arena_new();
    Verdict verdict = judge_loop(arena, analyses, loop, request);
    bool works = !is_refused(verdict.plan) && !verdict.dependences->disproves_directive;
    double gain = works ? verdict.scalar_cost / verdict.candidates.items[0].cost : 0;
    arena_free(arena);
    return gain;
}

void advise_on_loop(Analyses *analyses, IrLoop *loop, Report *report) {
    Request asked = read_request(loop);
    if (asked.is_forbidden || !asked.options.vectorize)
        return;
    for (unsigned i = 0; i < COUNT_OF(remedies); i++) {
        Request request = asked;
        request.ignores_unproven |= remedies[i].ignores_unproven;
        request.may_reorder |= remedies[i].may_reorder;
        if (remedies[i].vouches) {
            request.safe_lanes = SAFELEN_UNBOUNDED;
            request.is_demanded = true;
        }
        double gain = gain_with(analyses, loop, request);
        if (gain >= WORTH_MENTIONING) {
            report_remark(report, CHECKED_ADVICE, remedies[i].remedy, remedies[i].promise, gain);
            return;
        }
    }
}
