#include "report/emit/collect.h"

#include "bridge/metadata.h"
#include "report/words.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

static const SourceFile *use_source(Collector *collector, LLVMMetadataRef node) {
    SourceFile *file = source_of_node(&collector->tracker->sources, node);
    bool is_hidden = file && file->is_system && !collector->selection.shows_system;
    if (file && !is_hidden && !map_get(&collector->listed_sources, file)) {
        map_put(collector->arena, &collector->listed_sources, file, file);
        vec_push(collector->arena, &collector->unit->sources, file->identity);
    }
    return file;
}

static SourcePlace place_of(Collector *collector, LLVMMetadataRef location) {
    const SourceFile *file = use_source(collector, location_file(location));
    return (SourcePlace){file ? file->identity.name : NULL, location_line(location),
                         location_column(location)};
}

static RemarkVec collect_remarks(const Collector *collector, Report *report, RemarkList list) {
    RemarkVec remarks = {0};
    for (unsigned i = 0, count = report_count(report, list); i < count; i++) {
        StoredRemark stored = report_load(collector->arena, report, list, i);
        const RemarkInfo *info = remark_numbered(stored.number);
        if (info && info->level > report_level())
            continue; /* recorded by a compilation at a higher level than this link's */
        RemarkKind unknown = list == REPORT_ORIGINS ? REMARK_IS_ORIGIN : REMARK_IS_NOTE;
        vec_push(collector->arena, &remarks,
                 (Remark){stored.number,
                          remark_fill(collector->arena, stored.format, stored.arguments),
                          stored.arguments, info ? info->kind : unknown,
                          phase_names[info ? info->phase : PHASE_LOOP]});
    }
    return remarks;
}

Remark remark_with(Arena *arena, RemarkId id, const char *argument) {
    const RemarkInfo *info = &remark_table[id];
    StringVec arguments = {0};
    if (argument)
        vec_push(arena, &arguments, argument);
    return (Remark){info->number, remark_fill(arena, info->text, arguments), arguments, info->kind,
                    phase_names[info->phase]};
}

/* The loop's first line, and those after it that are indented further. An OpenMP loop is located
 * at its directive, which says little about which loop it is. */
static const char *excerpt_of_loop(Arena *arena, const SourceFile *file, SourcePlace place) {
    enum { MAX_PRAGMAS = 4, MAX_LINES = 8, MAX_LINE_LENGTH = 160 };
    unsigned first = place.line;
    const char *line = source_line(file, first);
    for (; first < place.line + MAX_PRAGMAS && line[strspn(line, " \t")] == '#'; first++)
        line = source_line(file, first + 1);

    Text excerpt = text_new(arena);
    size_t margin = strspn(line, " \t");
    for (unsigned i = 0; i < MAX_LINES; i++, line = source_line(file, first + i)) {
        size_t indent = strspn(line, " \t");
        if (!line[indent] || line[indent] == '#' || (i == 1 && line[indent] == '{'))
            continue;
        if (i > 0 && indent <= margin)
            break;
        text_printf(&excerpt, "%s%.*s", excerpt.length ? "\n" : "", MAX_LINE_LENGTH, line + indent);
    }
    return excerpt.bytes;
}

static void collect_lost(Collector *collector, Report *first, ReportBlockVec *blocks) {
    for (Report *lost = first; lost; lost = report_link(lost, REPORT_NEXT_SIBLING))
        vec_push(collector->arena, blocks, collect_block(collector, lost, !report_title(lost)));
}

/* If the loop came from a user's call of a standard algorithm, that call, and the algorithm's name.
 */
static LLVMMetadataRef call_of_algorithm(Collector *collector, LLVMMetadataRef location,
                                         const char **name) {
    Sources *sources = &collector->tracker->sources;
    LLVMMetadataRef call = users_place(sources, location), callee = location;
    if (call == location || collector->selection.shows_system)
        return NULL;
    while (location_call_site(callee) != call)
        callee = location_call_site(callee);
    const char *header = source_of_node(sources, location_file(callee))->identity.path;
    if (!is_one_of(basename(header),
                   "stl_algo* ranges_algo* ranges_util.h stl_numeric.h numeric") &&
        !strstr(header, "/__algorithm/") && !strstr(header, "/__numeric/"))
        return NULL;
    const char *whole = md_subprogram_name(md_subprogram(callee)) ?: "";
    *name = string_after(whole, "operator")
                ? "std::ranges"
                : arena_format(collector->arena, "std::%.*s", (int)strcspn(whole, "<"), whole);
    return call;
}

ReportBlock *collect_block(Collector *collector, Report *report, bool is_gone) {
    Arena *arena = collector->arena;
    const char *algorithm = NULL;
    LLVMMetadataRef location = report_location(report);
    location = call_of_algorithm(collector, location, &algorithm) ?: location;
    ReportBlock *block = NEW(arena, ReportBlock);
    block->title = report_title(report);
    block->is_gone = is_gone;
    block->copies = 1;
    map_put(arena, &collector->code_of, report, &block->code);
    block->place = place_of(collector, location);
    for (LLVMMetadataRef call = location; (call = location_call_site(call));)
        vec_push(arena, &block->inlined_into, place_of(collector, call));
    const SourceFile *file = use_source(collector, location_file(location));
    if (file) {
        block->written_in = md_subprogram_name(md_subprogram(location));
        block->excerpt = excerpt_of_loop(arena, file, block->place);
        map_put(arena, &collector->system_blocks, block, file->is_system ? block : NULL);
    }
    block->origins = collect_remarks(collector, report, REPORT_ORIGINS);
    if (algorithm)
        vec_push(arena, &block->origins, remark_with(arena, REMARK_FROM_ALGORITHM, algorithm));
    block->remarks = collect_remarks(collector, report, REPORT_REMARKS);
    collect_lost(collector, report_link(report, REPORT_FIRST_CHILD), &block->children);
    return block;
}

/* The place `level` calls deep: 0 is in the function itself. */
static SourcePlace place_at_level(const ReportBlock *block, unsigned level) {
    unsigned calls = block->inlined_into.count;
    return level < calls ? block->inlined_into.items[calls - 1 - level] : block->place;
}

typedef struct {
    ReportBlock *block;
    unsigned position;
} Ranked;

static int compare_in_source(const void *a, const void *b) {
    const Ranked *first = a, *second = b;
    unsigned depth = first->block->inlined_into.count, other = second->block->inlined_into.count;
    for (unsigned level = 0; level <= depth && level <= other; level++) {
        int order = compare_places(place_at_level(first->block, level),
                                   place_at_level(second->block, level));
        if (order)
            return order;
    }
    return (int)depth - (int)other ?: (int)first->position - (int)second->position;
}

static bool is_remainder(const ReportBlock *block) {
    return remarks_have(block->origins, REMARK_FROM_VECTOR_REMAINDER) ||
           remarks_have(block->origins, REMARK_FROM_UNROLL_REMAINDER);
}

/* Copies of one loop stay in program order, between the lost main loops and the lost remainders. */
static void sort_blocks(Arena *arena, ReportBlockVec blocks) {
    if (blocks.count == 0)
        return;
    Ranked *ranked = NEW_ARRAY(arena, Ranked, blocks.count);
    vec_each (block, blocks) {
        sort_blocks(arena, block->children);
        bool is_last = block->is_gone && is_remainder(block) &&
                       !remarks_have(block->remarks, REMARK_REMAINDER_VECTORIZED);
        unsigned group = !block->is_gone ? 1 : is_last ? 2 : is_remainder(block) ? 1 : 0;
        ranked[block_index] = (Ranked){block, group * blocks.count + block_index};
    }
    qsort(ranked, blocks.count, sizeof *ranked, compare_in_source);
    for (unsigned i = 0; i < blocks.count; i++)
        blocks.items[i] = ranked[i].block;
}

ReportFunction *collect_heading(Collector *collector, LLVMValueRef function) {
    ReportFunction *collected = NEW(collector->arena, ReportFunction);
    const char *symbol = ir_name(function);
    collected->symbol = symbol + (*symbol == '\1'); /* LLVM's sign for an asm label */
    collected->name = demangled(collector->arena, collected->symbol);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    const SourceFile *file =
        subprogram ? use_source(collector, LLVMDIScopeGetFile(subprogram)) : NULL;
    if (file)
        collected->place =
            (SourcePlace){file->identity.name, LLVMDISubprogramGetLine(subprogram), 1};
    return collected;
}

ReportFunction *collect_function(Collector *collector, const KnownFunction *known) {
    ReportFunction *function = collect_heading(collector, known->function);
    map_put(collector->arena, &collector->code_of, known->report, &function->code);
    function->remarks = collect_remarks(collector, known->report, REPORT_REMARKS);
    collect_lost(collector, report_link(known->report, REPORT_FIRST_CHILD), &function->blocks);

    Map lists = {0};
    map_put(collector->arena, &lists, known->report, &function->blocks);
    vec_each (loop, known->loops) {
        ReportBlock *block = collect_block(collector, loop.report, false);
        ReportBlockVec *siblings = map_get(&lists, loop.parent);
        vec_push(collector->arena, siblings, block);
        map_put(collector->arena, &lists, loop.report, &block->children);
    }
    sort_blocks(collector->arena, function->blocks);
    return function;
}
