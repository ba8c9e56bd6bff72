#include "report/emit/publish.h"

#include "bridge/dominance.h"
#include "bridge/metadata.h"
#include "depend/loops.h"

static bool has_property(LLVMMetadataRef id) {
    for (unsigned i = 1; i < md_count(id); i++)
        if (md_count(md_operand(id, i)) > 0)
            return true;
    return false;
}

typedef struct {
    Report *report;
    uint64_t place; /* its line, and then its column */
} Placed;

static Placed placed(Report *report) {
    LLVMMetadataRef location = report_location(report);
    return (Placed){report, (uint64_t)location_line(location) << 32 | location_column(location)};
}

static void hang_on_neighbours(Arena *arena, const KnownFunction *known, Report *parent) {
    Report *lost = report_link(parent, REPORT_FIRST_CHILD);
    report_set_link(parent, REPORT_FIRST_CHILD, NULL);
    VEC(Placed) living = {0};
    for (unsigned i = 0; lost && i < known->loops.count; i++)
        if (known->loops.items[i].parent == parent)
            vec_push(arena, &living, placed(known->loops.items[i].report));

    Map last_hung = {0};
    while (lost) {
        Report *next = report_link(lost, REPORT_NEXT_SIBLING), *neighbour = parent;
        report_set_link(lost, REPORT_NEXT_SIBLING, NULL);
        uint64_t place = placed(lost).place;
        vec_each (loop, living)
            neighbour = loop.place <= place ? loop.report : neighbour;
        Report *last = map_get(&last_hung, neighbour) ?: neighbour;
        report_append_link(last, last == parent ? REPORT_FIRST_CHILD : REPORT_NEXT_SIBLING, lost);
        map_put(arena, &last_hung, neighbour, lost);
        lost = next;
    }
}

/* Such a latch has one ID for both loops. */
static bool shares_a_latch(Analyses *analyses, const IrLoop *loop) {
    each_loop_block (block, loop) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        bool repeats_this = false, repeats_other = false;
        for (unsigned way = 0; way < LLVMGetNumSuccessors(last); way++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(last, way);
            repeats_this |= next == ir_loop_header(loop);
            repeats_other |= next != ir_loop_header(loop) && ir_dominates(analyses, next, block);
        }
        if (repeats_this && repeats_other)
            return true;
    }
    return false;
}

static void remove_marks(const Tracker *tracker, LLVMValueRef function, const Map *published) {
    each_ir_block (block, function) {
        Report *mark = block_mark(block, tracker->mark_kind);
        /* An invoke that has become a call keeps its mark, in the middle of a block. */
        each_ir_inst (inst, block)
            md_attach(inst, tracker->mark_kind, NULL);
        if (mark && !map_get(published, mark))
            set_block_mark(block, tracker->mark_kind, mark);
    }
}

void publish_reports(Tracker *tracker, KnownFunction *known, bool spares_code) {
    Arena *arena = arena_new();
    Map published = {0};
    hang_on_neighbours(arena, known, known->report);
    vec_each (each, known->loops)
        hang_on_neighbours(arena, known, each.report);
    vec_each (each, known->loops) {
        IrLoop *loop = ir_loop_of_block(tracker->analyses, each.header);
        LLVMMetadataRef id = ir_loop_id(loop);
        if ((spares_code && !has_property(id)) || shares_a_latch(tracker->analyses, loop))
            continue;
        id = loop_id_without(ir_context(known->function), id, REPORT_ROOT_TAG);
        report_store_locations(each.report, true);
        md_append(id, report_new_root(each.report));
        ir_loop_set_id(loop, id);
        map_put(arena, &published, each.report, each.report);
    }
    remove_marks(tracker, known->function, &published);
    analyses_clear(tracker->analyses);
    arena_free(arena);
}
