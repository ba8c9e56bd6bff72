/* When a call is inlined, the caller gets a copy of every report of the callee's: those of living
 * loops, those of lost ones, and those of loops that this call's arguments remove. */
#include "bridge/metadata.h"
#include "report/llvm/handlers.h"

#include <llvm-c/DebugInfo.h>

static LLVMMetadataRef call_site_in(LLVMBasicBlockRef block, LLVMMetadataRef callee,
                                    const LlvmRemark *remark) {
    LLVMMetadataRef latest = NULL;
    each_ir_inst (inst, block) {
        for (LLVMMetadataRef at = location_of(inst); at; at = location_call_site(at)) {
            LLVMMetadataRef call = location_call_site(at);
            if (call && location_line(call) == remark->line &&
                location_column(call) == remark->column && md_subprogram(at) == callee)
                latest = call;
        }
    }
    return latest;
}

/* The remark has only a line and a column. The inlined code, which follows the call's block, has
 * the whole chain of calls. */
static LLVMMetadataRef find_call_site(const LlvmRemark *remark, LLVMValueRef callee) {
    enum { MAX_BLOCKS = 8 };
    LLVMMetadataRef caller = LLVMGetSubprogram(remark->function);
    if (!caller || !remark->path)
        return NULL;
    LLVMBasicBlockRef block = remark->block;
    for (unsigned i = 0; block && i < MAX_BLOCKS; i++, block = LLVMGetNextBasicBlock(block)) {
        LLVMMetadataRef call = call_site_in(block, LLVMGetSubprogram(callee), remark);
        if (call)
            return call;
    }
    return location_new(caller, remark->line, remark->column, NULL);
}

static void relocate(Report *report, LLVMMetadataRef call) {
    report_set_location(report, location_inlined_at(report_location(report), call));
    for (Report *child = report_link(report, REPORT_FIRST_CHILD); child;
         child = report_link(child, REPORT_NEXT_SIBLING))
        relocate(child, call);
}

static void import_reports(Census *census, const KnownFunction *callee, Report *host,
                           LLVMMetadataRef call) {
    Map copies = {0};
    map_put(census->arena, &copies, callee->report, host);
    vec_each (found, census->found) {
        if (found->is_imported) {
            relocate(found->report, call);
            map_put(census->arena, &copies, found->source, found->report);
        }
    }

    Report *lost = report_copy_chain(report_link(callee->report, REPORT_FIRST_CHILD));
    for (Report *each = lost; each; each = report_link(each, REPORT_NEXT_SIBLING))
        relocate(each, call);
    if (lost)
        report_append_link(host, REPORT_FIRST_CHILD, lost);

    vec_each (loop, callee->loops) {
        if (map_get(&copies, loop.report))
            continue;
        Report *pruned = report_remark(report_copy(loop.report), PRUNED);
        relocate(pruned, call);
        map_put(census->arena, &copies, loop.report, pruned);
        report_append_link(map_get(&copies, loop.parent), REPORT_FIRST_CHILD, pruned);
    }
}

void hear_inlining(Tracker *tracker, const LlvmRemark *remark) {
    if (!string_equals(remark->name, "Inlined") && !string_equals(remark->name, "AlwaysInline"))
        return;
    LLVMModuleRef module = LLVMGetGlobalParent(remark->function);
    LLVMValueRef function = LLVMGetNamedFunction(module, remark_argument(remark, "Callee"));
    const KnownFunction *callee = function ? map_get(&tracker->functions, function) : NULL;
    if (!callee || function == remark->function ||
        (callee->loops.count == 0 && !report_link(callee->report, REPORT_FIRST_CHILD)))
        return;

    KnownFunction *caller = tracker_function(tracker, remark->function);
    if (!may_recount(caller)) {
        caller->is_behind = true;
        return;
    }
    Census census = census_open(tracker, caller);
    IrLoop *around = remark->block ? ir_loop_of_block(tracker->analyses, remark->block) : NULL;
    Report *host =
        around ? ((FoundLoop *)map_get(&census.by_loop, around))->report : census.known->report;
    import_reports(&census, callee, host, find_call_site(remark, function));
    census_close(&census);
}
