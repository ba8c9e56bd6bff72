#include "vectorize/explain/diagnostics.h"

#include "bridge/diagnostics.h"
#include "report/locations.h"
#include "vectorize/explain/report_entries.h"

static const char PASS_NAME[] = "weft-vectorize";

static void remark(const Verdict *verdict, LlvmRemarkKind kind, const char *name,
                   const char *message) {
    emit_llvm_remark(kind, PASS_NAME, name, ir_loop_location(verdict->loop),
                     ir_loop_header(verdict->loop), message);
}

static const char *describe_access(Arena *arena, LLVMValueRef access) {
    const char *kind = LLVMIsALoadInst(access) ? "read" : "write";
    unsigned line = LLVMGetDebugLocLine(access);
    return line ? arena_format(arena, "the %s at %u:%u", kind, line, LLVMGetDebugLocColumn(access))
                : arena_format(arena, "a %s", kind);
}

static bool warn_of_false_assertion(const Verdict *verdict) {
    const Dependences *dependences = verdict->dependences;
    if (!dependences || !dependences->disproves_directive || !is_vouched(&verdict->request))
        return false;
    Plan *plan = verdict->plan;
    Conflict conflict = first_conflict(dependences);
    warn_under(
        verdict->request.options.warning_flags, LLVMGetGlobalParent(plan->function),
        verdict->request.place, WARNING_FALSE_ASSERTION,
        "iterations are not independent as the directive says: %s touches what %s touched %u "
        "iteration%s before",
        describe_access(plan->arena, conflict.later),
        describe_access(plan->arena, conflict.earlier), conflict.distance,
        conflict.distance == 1 ? "" : "s");
    return true;
}

void explain_refusal(const Verdict *verdict, bool is_final) {
    Plan *plan = verdict->plan;
    const char *message =
        arena_format(plan->arena, "loop not vectorized: %s", plan->refusal.reason);
    remark(verdict, LLVM_REMARK_MISSED, "NotVectorized", message);
    report_refusal(verdict);
    /* LLVM may well vectorize an innermost loop for a target that Weft does not know. */
    is_final &= plan->refusal.kind != REFUSED_TARGET || ir_loop_child_count(verdict->loop) > 0;
    if (!warn_of_false_assertion(verdict) && is_final && verdict->request.wants_warning)
        warn_under(verdict->request.options.warning_flags, LLVMGetGlobalParent(plan->function),
                   verdict->request.place, WARNING_NOT_VECTORIZED, "%s", message);
}

void explain_rival(const Verdict *verdict, double cost) {
    remark(verdict, LLVM_REMARK_ANALYSIS, "Rival",
           arena_format(verdict->plan->arena,
                        "left to LLVM: %.2f cycles an iteration, against %.2f", cost,
                        verdict->candidates.items[0].cost));
}

void explain_success(const Verdict *verdict, const Emission *emission) {
    report_success(verdict, emission);
    Arena *arena = verdict->plan->arena;
    const Candidate *winner = &verdict->candidates.items[0];
    Layout layout = winner->stages[0].layout;
    remark(verdict, LLVM_REMARK_PASSED, "Vectorized",
           arena_format(arena,
                        "vectorized %sloop (vectorization width: %u, interleaved count: %u, "
                        "estimated speed-up: %.1f)",
                        ir_loop_child_count(verdict->loop) ? "outer " : "", layout.width,
                        layout.parts, verdict->scalar_cost / winner->cost));
    if (verdict->jam)
        remark(verdict, LLVM_REMARK_PASSED, "Jammed",
               arena_format(arena,
                            "jammed %u iterations of the loop around it (%u x %u lanes each, "
                            "estimated further speed-up: %.1f)",
                            verdict->jam->rows, layout.width, verdict->jam->stage.layout.parts,
                            verdict->jam->gain));
    vec_each (candidate, verdict->candidates)
        remark(verdict, LLVM_REMARK_ANALYSIS, "Candidate",
               arena_format(arena, "candidate %s: %.2f cycles an iteration, against %.2f",
                            describe_candidate(arena, &candidate), candidate.cost,
                            verdict->scalar_cost));
    warn_of_false_assertion(verdict);
}
