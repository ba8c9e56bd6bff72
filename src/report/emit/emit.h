/* The emitters, which print the report at the end of the pipeline. */
#pragma once

#include "bridge/machine.h"
#include "bridge/passes.h"
#include "report/report.h"

typedef enum { EMITTER_NONE, EMITTER_HIR, EMITTER_IR, EMITTER_MIR } ReportEmitter;

extern const MachineWatcher machine_emitter;

/* The last pass of a compilation, of one that a linker will continue, and of that link. */
extern const IrPass pass_report, pass_report_before_link, pass_report_at_link;

/* For opt: they print the report so far, only the nests that Weft has vectorized, or the report of
 * the machine code that the module would become. */
extern const IrPass pass_ir_emitter, pass_hir_emitter, pass_mir_emitter;

/* The `hir` emitter: prints one nest of the vectorizer's. The reports come outer before inner, each
 * with its depth in the nest. */
typedef struct {
    Report *report;
    unsigned depth;
} NestedReport;
typedef VEC(NestedReport) NestedReportVec;
void report_print_nest(LLVMValueRef function, NestedReportVec nest);
