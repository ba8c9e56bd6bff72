#include "report/emit/machine_code.h"

#include "formats/embedded_report.h"
#include "report/vector_remarks.h"
#include "report/words.h"

void place_machine_code(Tracker *tracker, KnownFunction *known, const MachineRun *runs,
                        unsigned count) {
    for (const MachineRun *run = runs; run < runs + count; run++) {
        /* A block that the code generator made goes by the loop that it finds itself in. */
        LLVMBasicBlockRef origin = run->origin ?: run->loop_origin;
        PlacedRun placed = {*run, origin ? block_mark(origin, tracker->mark_kind) : NULL};
        if (run->callee)
            placed.run.callee = arena_strdup(tracker->arena, run->callee);
        vec_push(tracker->arena, &known->runs, placed);
    }
}

void count_machine_code(const KnownFunction *known) {
    Arena *arena = arena_new();
    Map totals = {0};
    vec_each (placed, known->runs) {
        if (!placed.loop || !placed.run.is_in_loop)
            continue;
        MachineRun *total = map_get(&totals, placed.loop) ?: NEW(arena, MachineRun);
        map_put(arena, &totals, placed.loop, total);
        total->instructions += placed.run.instructions;
        total->spills += placed.run.spills;
        total->reloads += placed.run.reloads;
    }
    vec_each (each, known->loops) {
        const MachineRun *total = map_get(&totals, each.report);
        if (total)
            report_remark(each.report, MACHINE_CODE, total->instructions, total->spills,
                          total->reloads);
    }
    arena_free(arena);
}

/* The embedded report: formats/embedded_report.h */

typedef struct {
    MachineLabel *end;
    unsigned code, callee;
} Row;

typedef struct {
    MachineLabel *start;
    VEC(Row) rows;
} Stretch;

typedef struct {
    Collector *collector;
    unsigned last_number;
    VEC(Stretch) stretches;
    StringVec callees; /* as the linker knows them */
} Embedder;

static void number_blocks(Embedder *embedder, ReportBlockVec blocks) {
    vec_each (block, blocks) {
        if (!block->title)
            block->code.number = ++embedder->last_number;
        number_blocks(embedder, block->children);
    }
}

static unsigned callee_number(Embedder *embedder, const char *symbol) {
    if (!symbol)
        return 0;
    vec_each_reversed (known, embedder->callees)
        if (string_equals(known, symbol))
            return known_index + 1;
    Arena *arena = embedder->collector->arena;
    vec_push(arena, &embedder->callees, symbol);
    vec_push(arena, &embedder->collector->unit->callees, demangled(arena, symbol));
    return embedder->callees.count;
}

static void add_row(Embedder *embedder, MachineRun run, unsigned code) {
    Arena *arena = embedder->collector->arena;
    Row row = {run.end, code, callee_number(embedder, run.callee)};
    Stretch *stretch = embedder->stretches.count > 0 ? &vec_last(embedder->stretches) : NULL;
    Row *last = stretch ? &vec_last(stretch->rows) : NULL;
    if (!last || last->end != run.start) {
        vec_push(arena, &embedder->stretches, (Stretch){.start = run.start});
        vec_push(arena, &vec_last(embedder->stretches).rows, row);
    } else if (last->code == row.code && last->callee == row.callee) {
        *last = row;
    } else {
        vec_push(arena, &stretch->rows, row);
    }
}

/* A loop's set-up, run-time checks and peeled iterations stand outside it, but are its time. So
 * is what is left of a loop that was unrolled. They are known by their lines. */
typedef struct Extent {
    Report *loop;
    LLVMMetadataRef start;
    unsigned last_line;
    bool is_lost;
    struct Extent *outer;
    VEC(struct Extent *) inner;
} Extent;

/* The location, or the call that it came through, in the function that the loop was written in. */
static LLVMMetadataRef seen_from(const Extent *extent, LLVMMetadataRef location) {
    LLVMMetadataRef call = location_call_site(extent->start);
    for (; location && extent->start; location = location_call_site(location)) {
        LLVMMetadataRef own = location_call_site(location);
        if (own == call || same_inlined_place(own, call))
            return location_file(location) == location_file(extent->start) ? location : NULL;
    }
    return NULL;
}

static bool is_within(const Extent *extent, LLVMMetadataRef location) {
    location = seen_from(extent, location);
    unsigned line = location_line(location), first = location_line(extent->start);
    return line > 0 && line >= first && line <= extent->last_line &&
           (line > first || location_column(location) >= location_column(extent->start));
}

static Extent *add_extent(const Collector *collector, Report *loop, Extent *outer);

static void add_lost_loops(const Collector *collector, Report *holder, Extent *outer) {
    for (Report *lost = report_link(holder, REPORT_FIRST_CHILD); lost;
         lost = report_link(lost, REPORT_NEXT_SIBLING)) {
        const Code *code = map_get(&collector->code_of, lost);
        if (code && code->number && !report_has(lost, REMARK_PRUNED))
            add_extent(collector, lost, outer)->is_lost = true;
    }
}

static Extent *add_extent(const Collector *collector, Report *loop, Extent *outer) {
    Extent *extent = NEW(collector->arena, Extent);
    *extent = (Extent){loop, report_location(loop), report_last_line(loop), .outer = outer};
    vec_push(collector->arena, &outer->inner, extent);
    add_lost_loops(collector, loop, extent);
    return extent;
}

/* Maps each living loop's report, and the function's, to its extent. */
static Map find_extents(const Collector *collector, const KnownFunction *known) {
    Arena *arena = collector->arena;
    Map extents = {0};
    map_put(arena, &extents, known->report, NEW(arena, Extent));
    add_lost_loops(collector, known->report, map_get(&extents, known->report));
    vec_each (loop, known->loops)
        map_put(arena, &extents, loop.report,
                add_extent(collector, loop.report, map_get(&extents, loop.parent)));
    vec_each (placed, known->runs) {
        Extent *extent = map_get(&extents, placed.loop ?: known->report);
        for (; extent && !report_last_line(extent->loop); extent = extent->outer) {
            unsigned line = location_line(seen_from(extent, placed.run.location));
            extent->last_line = line > extent->last_line ? line : extent->last_line;
        }
    }
    return extents;
}

/* Unrolling a loop leaves those in it as its neighbours. Of one loop's copies, a remainder or a
 * fallback is the last resort, and one that is lost the last but one. */
static bool fits_better(const Extent *extent, const Extent *other) {
    if (!same_inlined_place(extent->start, other->start))
        return is_within(other, extent->start);
    if (is_spare_loop(extent->loop) != is_spare_loop(other->loop))
        return is_spare_loop(other->loop);
    return other->is_lost && !extent->is_lost;
}

static const Extent *extent_by_line(const Extent *extent, LLVMMetadataRef location) {
    const Extent *found = NULL;
    vec_each (inner, extent->inner)
        if (is_within(inner, location) && (!found || fits_better(inner, found)))
            found = inner;
    return found ? extent_by_line(found, location) : extent;
}

/* The code of a loop that the report hides belongs to what is around it. */
static void add_rows(Embedder *embedder, const KnownFunction *known) {
    const Collector *collector = embedder->collector;
    const Code *whole = map_get(&collector->code_of, known->report);
    if (!whole || !whole->number)
        return;
    Map extents = find_extents(collector, known);
    LLVMMetadataRef location = NULL;
    vec_each (placed, known->runs) {
        /* What has lost its line goes with the code before it, as in a disassembler's listing. */
        location = location_line(placed.run.location) ? placed.run.location : location;
        const Extent *extent = map_get(&extents, placed.loop ?: known->report);
        unsigned number = 0;
        for (extent = extent ? extent_by_line(extent, location) : NULL;
             extent && extent->loop && !number; extent = extent->outer)
            number = ((const Code *)map_get(&collector->code_of, extent->loop))->number;
        add_row(embedder, placed.run, number ?: whole->number);
    }
}

static void write_record(const Embedder *embedder, ObjectWriter *object) {
    ReportUnit *unit = embedder->collector->unit;
    Text json = text_new(embedder->collector->arena);
    report_append_json(&json, (ReportUnitVec){&unit, 1, 1});
    object_write_bytes(object, EMBEDDED_MAGIC, sizeof EMBEDDED_MAGIC);
    object_write_number(object, EMBEDDED_VERSION);
    object_write_number(object, json.length);
    object_write_bytes(object, json.bytes, json.length);
    object_write_number(object, embedder->stretches.count);
    vec_each (stretch, embedder->stretches) {
        object_write_address(object, stretch.start);
        object_write_number(object, stretch.rows.count);
        vec_each (row, stretch.rows) {
            object_write_distance(object, stretch.start, row.end);
            object_write_number(object, row.code);
            object_write_number(object, row.callee);
        }
    }
}

bool embed_report(Collector *collector, LLVMModuleRef module, ObjectWriter *object) {
    if (!object_begin_section(object, EMBEDDED_SECTION))
        return false;
    Embedder embedder = {.collector = collector};
    vec_each (function, collector->unit->functions) {
        function->code.number = ++embedder.last_number;
        number_blocks(&embedder, function->blocks);
    }
    each_function (function, module)
        if (ir_is_emitted(function))
            add_rows(&embedder, tracker_function(collector->tracker, function));
    write_record(&embedder, object);
    return true;
}
