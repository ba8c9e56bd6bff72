/* The holders of reports in a plan, so that the report's builder works on plans as it does on IR.
 */
#pragma once

#include "plan/plan.h"
#include "report/emit/emit.h"

/* The reports of one vector loop that is made from a plan. */
typedef struct {
    Plan *plan;
    Report *region, *outermost;
    Map inner; /* Region to Report */
} PlanReports;

/* Each loop of the plan starts with a copy of the report of the IR loop that it models. */
PlanReports plan_reports_import(Plan *plan);

/* The plan as a whole, and one of its loops: a null `loop` is the one being vectorized. */
Holder plan_region_holder(PlanReports *reports);
Holder plan_loop_holder(PlanReports *reports, Region *loop);

/* Appends the loops that have a report, for the `hir` emitter. */
void plan_reports_list(PlanReports *reports, NestedReportVec *nest);
