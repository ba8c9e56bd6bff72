#include "nest/explain.h"

#include "report/emit/emit.h"
#include "report/locations.h"
#include "report/metadata.h"
#include "report/report.h"
#include "report/words.h"

static const char *name_of(Model *model, const SourceLoop *loop) {
    return name_of_counter(model->arena, loop->ir)
               ?: arena_format(model->arena, "line %u", location_line(loop->location));
}

static void append_name(Model *model, Text *list, const SourceLoop *loop) {
    text_printf(list, "%s%s", list->length > 0 ? ", " : "", name_of(model, loop));
}

static void explain_interchange(Model *model, const Choice *choice, Change change, Report *report) {
    SourceLoop *innermost = loop_at(change.statement->at);
    Text before = text_new(model->arena), after = text_new(model->arena);
    for (unsigned depth = 0; depth <= innermost->depth; depth++)
        append_name(model, &before, loop_at_depth(innermost, depth));
    each_piece (piece, choice->schedule, whole_of(choice->schedule)) {
        if (piece->statement != change.statement || piece->kernel || after.length > 0)
            continue;
        for (unsigned depth = 0; depth < piece->depth; depth++) {
            Level level = piece->levels[depth];
            bool is_jammed = level.kind == LEVEL_TILE &&
                             piece->levels[piece->depth - 1].kind == LEVEL_WITHIN &&
                             depth + 3 == piece->depth;
            if (is_jammed || (level.loop && level.kind == LEVEL_WHOLE))
                append_name(model, &after,
                            is_jammed ? piece->levels[piece->depth - 1].loop : level.loop);
        }
    }
    report_remark(report, NEST_INTERCHANGED, text_string(&before), text_string(&after));
}

static void explain_kernel(Model *model, const Kernel *kernel, Report *report) {
    const char *rows = name_of(model, kernel->rows), *lanes = name_of(model, kernel->lanes);
    report_remark(report, NEST_REGISTER_TILES, kernel->tile_rows, rows,
                  kernel->tile_vectors * kernel->vector_lanes, lanes);
    report_remark(report, NEST_CACHE_TILES, kernel->block_depth, name_of(model, kernel->sum),
                  kernel->block_rows, rows, kernel->block_lanes, lanes);
}

static void explain_change(Model *model, const Choice *choice, Change change, Report *report) {
    unsigned count = (unsigned)change.count;
    const char *name = name_of(model, change.loop);
    switch (change.kind) {
    case CHANGE_DISTRIBUTED:
        report_remark(report, NEST_DISTRIBUTED, name, count);
        break;
    case CHANGE_INTERCHANGED:
        explain_interchange(model, choice, change, report);
        break;
    case CHANGE_KERNEL:
        explain_kernel(model, change.kernel, report);
        break;
    case CHANGE_TILED:
        report_remark(report, NEST_TILED, count);
        break;
    case CHANGE_BLOCKED:
        report_remark(report, NEST_BLOCKED, name, count);
        break;
    case CHANGE_FUSED:
        report_remark(report, NEST_FUSED, location_line(change.loop->location),
                      location_line(change.other->location), (int)change.count);
        break;
    case CHANGE_JAMMED:
        report_remark(report, NEST_JAMMED, count, name);
        break;
    case CHANGE_SKEWED:
        report_remark(report, NEST_SKEWED, count);
        break;
    case CHANGE_REORDERED:
        report_remark(report, NEST_REORDERED);
        break;
    case CHANGE_SPLIT:
        report_remark(report, NEST_SPLIT, name);
        break;
    case CHANGE_SHRUNK:
        report_remark(report, NEST_SHRUNK, words_for_access(model->arena, change.access),
                      count > 1 ? arena_format(model->arena, "%u rows", count)
                      : count   ? "one row"
                                : "a register");
        break;
    case CHANGE_TIME_STEPS:
        report_remark(report, NEST_TIME_STEPS, count);
        break;
    }
}

static Report *report_at(LLVMBasicBlockRef header) {
    return report_of(header_holder(header));
}

/* What was done is told at the top of the new nest. */
void explain_choice(Model *model, const Choice *choice, MadeLoopVec made) {
    if (!report_is_on() || made.count == 0)
        return;
    Report *top = NULL;
    vec_each (loop, made) {
        Report *report = report_at(loop.header);
        top = top || !loop.is_outermost ? top : report;
        report_set_location(report, loop.source->location);
        if (loop.is_outermost)
            report_origin(report, FROM_NEST_ORDER);
        if (loop.is_kernel)
            report_origin(report, FROM_NEST_KERNEL);
        else if (loop.role)
            report_origin(report, FROM_NEST_PART, loop.role);
    }
    vec_each (loop, model->loops)
        if (!loop->parent)
            report_origin(report_at(loop->header->block), FROM_SOURCE_ORDER);
    vec_each (change, choice->changes)
        explain_change(model, choice, change, top);
    NestedReportVec tree = {0};
    vec_each (loop, made)
        vec_push(model->arena, &tree, (NestedReport){report_at(loop.header), loop.depth});
    report_print_nest(model->nest->function, tree);
}

void explain_left_nest(Analyses *analyses, IrLoop *loop, const char *reason) {
    if (report_level() >= 2)
        report_remark(loop_report(analyses, loop), NEST_LEFT, reason);
}
