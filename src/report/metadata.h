/* How a report is stored as metadata; docs/report-internals.md lists the nodes. Only report/ uses
 * this: other passes use the builder. */
#pragma once

#include "report/report.h"

#define REPORT_ROOT_TAG "intel.optreport.rootnode"

typedef enum { REPORT_ORIGINS, REPORT_REMARKS } RemarkList;
typedef enum { REPORT_FIRST_CHILD, REPORT_NEXT_SIBLING } ReportLink;

Report *report_new(LLVMContextRef context, LLVMMetadataRef location, const char *title);
LLVMContextRef report_context(Report *report);
const char *report_title(Report *report);
LLVMMetadataRef report_location(Report *report);
void report_set_location(Report *report, LLVMMetadataRef location);

/* Of a loop in the source, for the embedded report; 0 if unknown. */
unsigned report_last_line(Report *report);
void report_set_last_line(Report *report, unsigned line);

/* Rewrites the locations of a report and of its lost loops, for llvm.loop or for marks. */
void report_store_locations(Report *report, bool as_published);

Report *report_link(Report *report, ReportLink link);
void report_set_link(Report *report, ReportLink link, Report *target);
/* Adds `lost`, with its own siblings, to the end of the chain that starts at this link, unless
 * it is there already. */
void report_append_link(Report *report, ReportLink link, Report *lost);

/* A copy of the report and of the lost loops that follow it. */
Report *report_copy_chain(Report *report);

typedef struct {
    unsigned number;
    const char *format;
    StringVec arguments;
} StoredRemark;

void report_store(Report *report, RemarkList list, StoredRemark remark);
unsigned report_count(Report *report, RemarkList list);
StoredRemark report_load(Arena *arena, Report *report, RemarkList list, unsigned index);
bool report_has(Report *report, RemarkId id);

/* Drops the remarks whose table row passes the test, or all if there is no test. */
void report_drop_remarks(Report *report, bool (*is_dropped)(const RemarkInfo *info));

/* A root is the node that IR points at. Anything but a well-formed root holds no report. */
LLVMMetadataRef report_new_root(Report *report);
Report *report_in_root(LLVMMetadataRef root);

/* While passes run, the last instruction of each block in a loop is marked with the report of the
 * innermost loop around it. Marks follow blocks as they are cloned and inlined. Unlike a property
 * in llvm.loop, which keeps SimplifyCFG from merging latches, they steer no pass. */
unsigned report_mark_kind(LLVMContextRef context);
Report *block_mark(LLVMBasicBlockRef block, unsigned kind);
void set_block_mark(LLVMBasicBlockRef block, unsigned kind, Report *report);

/* A header's phis are marked too. */
Report *instruction_mark(LLVMValueRef inst, unsigned kind);
void set_header_marks(LLVMBasicBlockRef header, unsigned kind, Report *report);
