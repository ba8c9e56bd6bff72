#include "vectorize/explain/plan_holders.h"

#include "report/locations.h"

static LLVMContextRef context_of(Holder holder) {
    const PlanReports *reports = holder.scope;
    return reports->plan->context;
}

static Report *get_region(Holder holder) {
    const PlanReports *reports = holder.scope;
    return reports->region;
}

static void set_region(Holder holder, Report *report) {
    PlanReports *reports = holder.scope;
    reports->region = report;
}

static LLVMMetadataRef region_location(Holder holder) {
    const PlanReports *reports = holder.scope;
    return ir_loop_location(reports->plan->loop);
}

static Holder region_parent(Holder holder) {
    const PlanReports *reports = holder.scope;
    return function_holder(reports->plan->function);
}

Holder plan_region_holder(PlanReports *reports) {
    static const HolderKind kind = {.title = "PLAN REGION",
                                    .get = get_region,
                                    .set = set_region,
                                    .context = context_of,
                                    .location = region_location,
                                    .parent = region_parent};
    return (Holder){&kind, reports->plan, reports};
}

static Report *get_loop(Holder holder) {
    const PlanReports *reports = holder.scope;
    return holder.object ? map_get(&reports->inner, holder.object) : reports->outermost;
}

static void set_loop(Holder holder, Report *report) {
    PlanReports *reports = holder.scope;
    if (holder.object)
        map_put(reports->plan->arena, &reports->inner, holder.object, report);
    else
        reports->outermost = report;
}

static Holder loop_parent(Holder holder) {
    const Region *loop = holder.object;
    return loop ? plan_loop_holder(holder.scope, loop->parent) : plan_region_holder(holder.scope);
}

static Holder previous_loop(Holder holder) {
    PlanReports *reports = holder.scope;
    const Region *loop = holder.object;
    Holder previous = {0};
    vec_each (other, reports->plan->regions) {
        if (!loop || other == loop)
            break;
        if (other->parent == loop->parent && map_get(&reports->inner, other))
            previous = plan_loop_holder(reports, other);
    }
    return previous;
}

Holder plan_loop_holder(PlanReports *reports, Region *loop) {
    static const HolderKind kind = {.get = get_loop,
                                    .set = set_loop,
                                    .context = context_of,
                                    .parent = loop_parent,
                                    .previous_sibling = previous_loop};
    return (Holder){&kind, loop, reports};
}

PlanReports plan_reports_import(Plan *plan) {
    PlanReports reports = {.plan = plan};
    reports.outermost = report_copy(report_of(header_holder(ir_loop_header(plan->loop))));
    vec_each (loop, plan->regions)
        if (loop->header->origin)
            map_put(plan->arena, &reports.inner, loop,
                    report_copy(report_of(header_holder(loop->header->origin))));
    return reports;
}

static void list_loop(PlanReports *reports, Region *loop, unsigned depth, NestedReportVec *nest) {
    vec_push(reports->plan->arena, nest,
             (NestedReport){report_of(plan_loop_holder(reports, loop)), depth});
    vec_each (inner, reports->plan->regions)
        if (inner->parent == loop)
            list_loop(reports, inner, depth + 1, nest);
}

void plan_reports_list(PlanReports *reports, NestedReportVec *nest) {
    list_loop(reports, NULL, 0, nest);
}
