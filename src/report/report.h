/* The builder of the optimization report. Adding a remark is one line, whether the report is on or
 * off:
 *
 *     report_remark(loop_report(analyses, loop), VECTOR_LENGTH, lanes);
 *
 * Remarks are listed in formats/remarks.def. Adding one does not count as changing the IR. */
#pragma once

#include "bridge/loops.h"
#include "formats/remarks.h"

/* What is known about one loop, region or function. It is metadata, and lives as long as its
 * LLVM context. It is null when the report is off, and every operation accepts that. */
typedef struct Report Report;

/* 0 when the report is off, up to 3. A pass may ask, to skip composing costly text. */
unsigned report_level(void);
bool report_is_on(void);

/* Adds a remark, unless it is above the current level or is there already. Returns the report. */
#define report_remark(report, id, ...)                                                             \
    report_add(report, REMARK_##id, REMARK_TEXT_##id __VA_OPT__(, ) __VA_ARGS__)
/* Says which copy of a source loop this is. An origin has no level. */
#define report_origin report_remark
__attribute__((format(printf, 3, 4)))
Report *report_add(Report *report, RemarkId id, const char *format, ...);

/* Something that can have a report. Each kind of holder supplies one table. */
typedef struct HolderKind HolderKind;
typedef struct {
    const HolderKind *kind; /* null for no holder */
    void *object;
    void *scope; /* whatever else the table needs to find the object's neighbours */
} Holder;

struct HolderKind {
    const char *title; /* null for a loop */
    Report *(*get)(Holder holder);
    void (*set)(Holder holder, Report *report);
    LLVMContextRef (*context)(Holder holder);
    LLVMMetadataRef (*location)(Holder holder); /* these three may be left out */
    Holder (*parent)(Holder holder);
    Holder (*previous_sibling)(Holder holder);
};

Holder loop_holder(Analyses *analyses, IrLoop *loop);
Holder header_holder(LLVMBasicBlockRef header); /* a loop, while its function has no analyses */
Holder function_holder(LLVMValueRef function);
Holder openmp_region_holder(LLVMValueRef fork_call);

/* The holder's report, which is made on first use. */
Report *report_of(Holder holder);
Report *loop_report(Analyses *analyses, IrLoop *loop);
Report *function_report(LLVMValueRef function);

/* The report of the innermost loop around a block, or else of its function. Needs no analyses. */
Report *block_report(LLVMBasicBlockRef block);

/* Call after the last remark and before the holder is deleted: its report keeps its place. */
void report_preserve_lost(Holder holder);

/* For a transformation that builds a new loop in place of the old. */
void report_move(Holder from, Holder to);

/* Hands over the lost loops that follow `from`, so that none prints between it and `to`. */
void report_move_siblings(Report *from, Report *to);

/* Drops all remarks and lost children, for a copy whose story is told by another. */
void report_forget_remarks(Report *report);

/* A report for a clone: all but the lost loops that follow the original. */
Report *report_copy(Report *report);

/* Gives a copy of a loop the original's report, less its remarks. Returns the copy's. */
Report *report_inherit(Holder copy, Report *original);
