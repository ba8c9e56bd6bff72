/* The first look at a function, while it is still as the front end wrote it. */
#include "bridge/dominance.h"
#include "bridge/metadata.h"
#include "report/fortran_words.h"
#include "report/track/tracker.h"
#include "report/warn.h"
#include "report/words.h"

static void note_openmp_region(Arena *arena, LLVMValueRef call) {
    enum { OUTLINED_FUNCTION = 2 };
    const char *callee = ir_name(LLVMGetCalledValue(call));
    if (!string_equals(callee, "__kmpc_fork_call") && !string_equals(callee, "__kmpc_fork_teams"))
        return;
    if (LLVMGetNumArgOperands(call) <= OUTLINED_FUNCTION)
        return;
    Holder region = openmp_region_holder(call);
    report_remark(report_of(region), OPENMP_REGION,
                  demangled(arena, ir_name(LLVMGetOperand(call, OUTLINED_FUNCTION))));
    /* Its code is generated already, so its report passes to the function. */
    report_preserve_lost(region);
}

/* Clang's second location in a loop ID is that of the loop's end. */
static unsigned last_line_in(LLVMMetadataRef id) {
    unsigned line = 0;
    for (unsigned i = 1; i < md_count(id); i++)
        line = md_is_location(md_operand(id, i)) ? location_line(md_operand(id, i)) : line;
    return line;
}

/* A loop ID that belongs to no natural loop. Nothing reaches the back edge of
 * `for (...) { ...; return; }`; any other such loop has a label that is jumped to from outside. */
static void note_other_loop(Tracker *tracker, KnownFunction *known, LLVMBasicBlockRef latch,
                            LLVMMetadataRef id) {
    LLVMMetadataRef location = location_in_loop_id(id);
    vec_each (loop, known->loops)
        if (same_source_place(report_location(loop.report), location))
            return;
    Report *report = report_new(md_context(location), location, NULL);
    if (ir_is_reachable(tracker->analyses, latch))
        report_remark(report, IRREDUCIBLE);
    else
        report_remark(report, ONE_TRIP);
    if (options()->report_embeds)
        report_set_last_line(report, last_line_in(id));
    report_append_link(block_mark(latch, tracker->mark_kind) ?: known->report, REPORT_FIRST_CHILD,
                       report);
}

static void note_other_loops(Arena *arena, Tracker *tracker, KnownFunction *known) {
    Map seen = {0};
    for (int wants_reachable = 1; wants_reachable >= 0; wants_reachable--) {
        each_ir_block (block, known->function) {
            LLVMMetadataRef id = md_attached(LLVMGetBasicBlockTerminator(block), loop_id_kind());
            Report *mark = id ? block_mark(block, tracker->mark_kind) : NULL;
            LLVMMetadataRef location = location_in_loop_id(id);
            if (!location || map_get(&seen, id) ||
                (mark && same_source_place(report_location(mark), location)) ||
                ir_is_reachable(tracker->analyses, block) != wants_reachable)
                continue;
            map_put(arena, &seen, id, id);
            note_other_loop(tracker, known, block, id);
        }
    }
    analyses_clear(tracker->analyses);
}

/* Once a loop is unrolled, only their lines tell which instructions were its own. */
static void note_last_lines(Arena *arena, const Tracker *tracker, const KnownFunction *known) {
    Map last_lines = {0};
    vec_each (loop, known->loops)
        map_put(arena, &last_lines, loop.report, NEW(arena, unsigned));
    each_ir_block (block, known->function) {
        Report *loop = block_mark(block, tracker->mark_kind);
        unsigned *last = loop ? map_get(&last_lines, loop) : NULL;
        LLVMMetadataRef file = last ? location_file(report_location(loop)) : NULL;
        each_ir_inst (inst, block) {
            LLVMMetadataRef at = location_of(inst);
            if (file && location_file(at) == file && !location_call_site(at) &&
                location_line(at) > *last)
                *last = location_line(at);
        }
    }
    vec_each_reversed (loop, known->loops) {
        unsigned *last = map_get(&last_lines, loop.report),
                 *outer = map_get(&last_lines, loop.parent);
        report_set_last_line(loop.report, *last);
        if (outer && *outer < *last)
            *outer = *last;
    }
}

void intake_function(Tracker *tracker, KnownFunction *known) {
    Arena *arena = arena_new();
    if (known->loops.count > 0)
        remember_parameter_names(known->function);
    if (options()->report_embeds)
        note_last_lines(arena, tracker, known);
    bool is_fortran = is_fortran_module(LLVMGetGlobalParent(known->function));
    each_ir_block (block, known->function) {
        each_ir_inst (inst, block) {
            if (LLVMIsACallInst(inst))
                note_openmp_region(arena, inst);
            if (is_fortran && LLVMIsALoadInst(inst) && block_mark(block, tracker->mark_kind))
                remember_fortran_load(&tracker->sources, inst);
        }
    }
    note_other_loops(arena, tracker, known);
    arena_free(arena);
}
