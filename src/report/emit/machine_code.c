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
        if (!block->is_gone && !block->title)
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

/* A loop's set-up, run-time checks and peeled iterations stand outside it, but are its time. They
 * are known by their lines. */
typedef struct Extent {
    Report *loop;
    LLVMMetadataRef start;
    unsigned last_line;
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

/* Maps each loop's report, and the function's, to its extent. */
static Map find_extents(Arena *arena, const KnownFunction *known) {
    Map extents = {0};
    map_put(arena, &extents, known->report, NEW(arena, Extent));
    vec_each (loop, known->loops) {
        Extent *extent = NEW(arena, Extent), *outer = map_get(&extents, loop.parent);
        *extent = (Extent){loop.report, report_location(loop.report), .outer = outer};
        map_put(arena, &extents, loop.report, extent);
        vec_push(arena, &outer->inner, extent);
    }
    vec_each (placed, known->runs) {
        Extent *extent = map_get(&extents, placed.loop ?: known->report);
        for (; extent; extent = extent->outer) {
            unsigned line = location_line(seen_from(extent, placed.run.location));
            extent->last_line = line > extent->last_line ? line : extent->last_line;
        }
    }
    return extents;
}

/* Of a loop's copies, a remainder or a fallback is the last resort. */
static Report *loop_by_line(const Extent *extent, LLVMMetadataRef location) {
    const Extent *found = NULL;
    vec_each (inner, extent->inner)
        if ((!found || is_spare_loop(found->loop)) && is_within(inner, location))
            found = inner;
    return found ? loop_by_line(found, location) : extent->loop;
}

/* The code of a loop that the report hides belongs to what is around it. */
static void add_rows(Embedder *embedder, const KnownFunction *known) {
    const Collector *collector = embedder->collector;
    const Code *whole = map_get(&collector->code_of, known->report);
    if (!whole || !whole->number)
        return;
    Map shown = {0};
    vec_each (loop, known->loops) {
        Code *own = map_get(&collector->code_of, loop.report);
        map_put(collector->arena, &shown, loop.report,
                own->number ? own : map_get(&shown, loop.parent));
    }
    Map extents = find_extents(collector->arena, known);
    vec_each (placed, known->runs) {
        const Extent *extent = map_get(&extents, placed.loop ?: known->report);
        Report *loop = extent ? loop_by_line(extent, placed.run.location) : NULL;
        const Code *code = loop ? map_get(&shown, loop) : NULL;
        add_row(embedder, placed.run, (code ?: whole)->number);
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
