#include "vectorize/ordered/explain.h"

#include "bridge/diagnostics.h"
#include "report/locations.h"
#include "report/metadata.h"
#include "report/vector_remarks.h"

static Report *describe(LLVMBasicBlockRef header, LLVMMetadataRef location, const char *role) {
    Report *report = header ? report_of(header_holder(header)) : NULL;
    if (report)
        report_set_location(report, location);
    return role ? report_origin(report, FROM_SPLIT, role) : report;
}

/* The copy still bears the marks of the original. */
static void describe_stretch(const Split *split, Built built, LLVMMetadataRef location) {
    const Plan *plan = split->body.plan;
    IrLoop *stretch = ir_loop_of_block(plan->analyses, built.stretch);
    unsigned kind = report_mark_kind(plan->context);
    Report *report = report_new(plan->context, location, NULL);
    each_loop_block (block, stretch) {
        if (ir_loop_of_block(plan->analyses, block) == stretch)
            set_block_mark(block, kind, report);
    }
    set_header_marks(built.stretch, kind, report);
    report_origin(report, FROM_SPLIT, "the rare path, and its neighbours while it keeps coming");
    describe(built.restart, location, "from one rare path to the next");
}

void explain_split(const Split *split, Built built, LLVMBasicBlockRef original,
                   LLVMMetadataRef location) {
    static const char *const backs[] = {
        [SPLIT_SKIP] = "the iterations ahead of the rare path",
        [SPLIT_STRANDS] = "some of the stores",
        [SPLIT_QUEUE] = "the iterations that passed the test",
        [SPLIT_BATCH] = "the updates",
    };
    if (!report_is_on())
        return;
    describe(built.rounds, location, "rounds");
    for (unsigned i = 0; i < MAX_STRANDS; i++)
        describe(built.backs[i], location, backs[split->kind]);
    Report *front = describe(built.front ?: built.rounds, location, NULL);
    if (split->kind == SPLIT_SKIP)
        report_remark(front, SKIPS_AHEAD);
    else if (split->kind == SPLIT_QUEUE)
        report_remark(front, QUEUES_HITS);
    else if (split->kind == SPLIT_BATCH)
        report_remark(front, BATCHES_VALUES);
    if (split->hazards.count > 0)
        report_remark(front, VERSIONED, "its stores do not change what it loads ahead");
    if (built.stretch)
        describe_stretch(split, built, location);
    report_as_remainder(report_of(header_holder(original)));
}

void explain_estimate(Arena *arena, IrLoop *loop, const Split *split, const Estimate *estimate) {
    static const char *const kinds[] = {[SPLIT_SKIP] = "skip",
                                        [SPLIT_STRANDS] = "strand",
                                        [SPLIT_QUEUE] = "queue",
                                        [SPLIT_BATCH] = "batch"};
    const char *outcome =
        estimate->obstacle
            ?: arena_format(
                   arena, "%.2f + %.2f cycles an iteration, against %.2f, or %.2f for a quiet one",
                   estimate->front, estimate->back, estimate->whole, estimate->quiet);
    emit_llvm_remark(LLVM_REMARK_ANALYSIS, "weft-vectorize", "Split", ir_loop_location(loop),
                     ir_loop_header(loop),
                     arena_format(arena, "split for a %s: %s", kinds[split->kind], outcome));
}
