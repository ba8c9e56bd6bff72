/* The first look at a function, while it is still as the front end wrote it. */
#include "bridge/metadata.h"
#include "report/track/tracker.h"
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

/* `for (...) { ...; return; }` has a loop ID on a back edge that nothing reaches. */
static void note_loop_that_never_repeats(KnownFunction *known, LLVMMetadataRef location) {
    vec_each (loop, known->loops)
        if (same_source_place(report_location(loop.report), location))
            return;
    Report *report = report_new(md_context(location), location, NULL);
    report_append_link(known->report, REPORT_FIRST_CHILD, report_remark(report, ONE_TRIP));
}

void intake_function(Tracker *tracker, KnownFunction *known) {
    Arena *arena = arena_new();
    if (known->loops.count > 0)
        remember_parameter_names(known->function);
    each_ir_block (block, known->function) {
        each_ir_inst (inst, block)
            if (LLVMIsACallInst(inst))
                note_openmp_region(arena, inst);
        LLVMMetadataRef id = md_attached(LLVMGetBasicBlockTerminator(block), loop_id_kind());
        if (location_in_loop_id(id) && !block_mark(block, tracker->mark_kind))
            note_loop_that_never_repeats(known, location_in_loop_id(id));
    }
    arena_free(arena);
}
