/* From metadata to the finished report. */
#pragma once

#include "report/track/tracker.h"

typedef struct {
    Arena *arena;
    Tracker *tracker;
    Selection selection;
    ReportUnit *unit;
    Map listed_sources;
    Map system_blocks;
    Map code_of;     /* Report, to the Code of its block or function */
    bool keeps_code; /* each loop of the final code keeps a block of its own */
} Collector;

/* collect.c: everything that is known. The function must have had its last census. */
ReportFunction *collect_function(Collector *collector, const KnownFunction *known);
ReportFunction *collect_heading(Collector *collector, LLVMValueRef function);
ReportBlock *collect_block(Collector *collector, Report *report, bool is_gone);
Remark remark_with(Arena *arena, RemarkId id, const char *argument); /* which may be null */

/* verdicts.c: what the final code says of the loops on which no pass has spoken. */
void give_final_verdicts(Census *census);

/* fold.c: what is worth showing. Returns whether the function is; one that the user did not
 * write is foreign. */
bool fold_function(Collector *collector, ReportFunction *function, bool is_foreign);
void merge_instances(Collector *collector);
