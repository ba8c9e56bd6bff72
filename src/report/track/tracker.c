#include "report/track/tracker.h"

Tracker *tracker_of(LLVMContextRef context) {
    return watcher_state(context);
}

bool has_too_many_changes(const KnownFunction *known) {
    enum { MAX_RECOUNTED_LOOPS = 100000 };
    return known->recounted >= MAX_RECOUNTED_LOOPS;
}

bool may_recount(KnownFunction *known) {
    if (has_too_many_changes(known))
        return false;
    known->recounted += known->loops.count;
    if (has_too_many_changes(known))
        report_remark(known->report, TOO_MANY_CHANGES);
    return true;
}

KnownFunction *tracker_function(Tracker *tracker, LLVMValueRef function) {
    Holder holder = function_holder(function);
    Report *report = holder.kind->get(holder);
    KnownFunction *known = map_get(&tracker->functions, function);
    if (known && report && known->report == report)
        return known;

    /* A pass that clones a function, or rewrites its signature, copies the attachment. */
    bool is_first_sight = !report;
    if (report && map_get(&tracker->owners, report))
        holder.kind->set(holder, report_copy(report));
    known = NEW(tracker->arena, KnownFunction);
    known->function = function;
    known->report = report_of(holder);
    map_put(tracker->arena, &tracker->functions, function, known);
    map_put(tracker->arena, &tracker->owners, known->report, known);
    Census census = census_open(tracker, known);
    census_close(&census);
    if (is_first_sight)
        intake_function(tracker, known);
    return known;
}
