#include "report/track/remedy.h"

#include "report/track/tracker.h"

void report_remedy(Report *report, LLVMBasicBlockRef header) {
    Tracker *tracker = tracker_of(ir_context(LLVMBasicBlockAsValue(header)));
    bool may_have_one =
        report_has(report, REMARK_DEPENDENCE) || report_has(report, REMARK_FLOAT_ORDER) ||
        report_has(report, REMARK_CALL) || report_has(report, REMARK_RECURRENCE) ||
        report_has(report, REMARK_UNCOUNTABLE) || report_has(report, REMARK_UNPROFITABLE);
    if (!tracker || !may_have_one)
        return;
    if (!tracker->is_taking_census &&
        !may_recount(tracker_function(tracker, LLVMGetBasicBlockParent(header))))
        return;
    tracker->settings->advise(tracker->analyses, ir_loop_of_block(tracker->analyses, header),
                              report);
    if (!tracker->is_taking_census)
        analyses_clear(tracker->analyses);
}
