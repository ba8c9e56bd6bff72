/* The last word on each loop comes from the final code: it checks what passes claimed, and speaks
 * for the loops that none of them considered. */
#include "report/emit/collect.h"
#include "report/llvm/refusals.h"
#include "report/vector_remarks.h"

#include <llvm-c/DebugInfo.h>

static bool has_vector_code(const Census *census, const FoundLoop *found) {
    InstructionVec instructions = instructions_in(census->arena, found->loop);
    vec_each (inst, instructions)
        if (instruction_lanes(inst) > 1)
            return true;
    return false;
}

static bool claims_vectors(Report *report) {
    return report_has(report, REMARK_VECTORIZED) || report_has(report, REMARK_REMAINDER_MASKED) ||
           report_has(report, REMARK_REMAINDER_VECTORIZED);
}

static bool is_of_vectorizer(const RemarkInfo *info) {
    return info->phase == PHASE_VEC;
}

/* The loops within a vector loop, a remainder or a fallback are explained by it. */
static bool is_explained_from_outside(const FoundLoop *found) {
    for (; found; found = found->parent)
        if (is_spare_loop(found->report) || report_has(found->report, REMARK_VECTORIZED) ||
            report_has(found->report, REMARK_RUNS_IN_LANES))
            return true;
    return false;
}

static void give_vector_verdict(const FoundLoop *found, bool holds_vectors) {
    Report *report = found->report;
    if (is_forbidden_to_vectorize(found->loop))
        report_remark(report, FORBIDDEN);
    else if (holds_vectors)
        report_remark(report, INNER_VECTORIZED);
    else if (ir_loop_child_count(found->loop) > 0)
        report_remark(report, HAS_INNER_LOOP);
    else
        report_remark(report, OBSTACLE, "it took this shape only after the vectorizer had run");
}

static bool is_optnone(LLVMValueRef function) {
    unsigned kind = ir_attribute_kind("optnone");
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
}

static bool lost_child_was_vectorized(Report *report) {
    for (Report *child = report_link(report, REPORT_FIRST_CHILD); child;
         child = report_link(child, REPORT_NEXT_SIBLING))
        if (claims_vectors(child))
            return true;
    return false;
}

void give_final_verdicts(Census *census) {
    LLVMValueRef function = census->known->function;
    if (census->found.count > 0 && !LLVMGetSubprogram(function))
        report_remark(census->known->report, NOT_LOCATED);

    Map holds_vectors = {0};
    vec_each_reversed (found, census->found) {
        Report *report = found->report;
        if (claims_vectors(report) && !has_vector_code(census, found)) {
            report_drop_remarks(report, is_of_vectorizer);
            report_remark(report, SCALARIZED);
        }
        bool is_above_vectors = map_get(&holds_vectors, found) || lost_child_was_vectorized(report);
        if (found->parent && (is_above_vectors || claims_vectors(report)))
            map_put(census->arena, &holds_vectors, found->parent, found);

        /* Precision tuning has put off all optimization of this function until the link. */
        if (ir_string_attribute(function, "weft-precision-waits"))
            continue;
        if (is_optnone(function) || !census->tracker->has_run_loop_pass)
            report_remark(report, NOT_OPTIMIZED);
        else if (census->tracker->stage != STAGE_PRELINK && !has_vector_verdict(report) &&
                 !is_explained_from_outside(found))
            give_vector_verdict(found, is_above_vectors);
    }
}
