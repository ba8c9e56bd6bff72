/* One self-contained page. Users' text reaches it only as JSON, and page.js sets it only as text.
 */
#include "formats/json.h"
#include "viewer/timing.h"
#include "viewer/views.h"

#include <string.h>

/* page/page.html with its style and script, from the build. */
#include "report_page.h"

#define DATA_MARK "@DATA@"

/* The outcome of a row that is a function, and no loop. */
enum { NO_OUTCOME = -1 };

typedef struct {
    const Project *project;
    json_t *explanations;
} Page;

static json_t *remarks_json(const Page *page, RemarkVec remarks) {
    json_t *array = json_array();
    vec_each (remark, remarks) {
        const RemarkInfo *info = remark_numbered(remark.number);
        const char *key = arena_format(page->project->arena, "%u", remark.number);
        if (info && !json_object_get(page->explanations, key))
            json_object_set_new(page->explanations, key, json_string(info->explanation));
        json_array_append_new(
            array, json_pack("[i i o]", remark.number, remark.kind, json_from_text(remark.text)));
    }
    return array;
}

static json_t *tallies_json(TallyVec tallies) {
    json_t *array = json_array();
    vec_each (tally, tallies)
        json_array_append_new(array, json_pack("[o i]", json_from_text(tally.name), tally.samples));
    return array;
}

static json_t *copy_json(const Page *page, LoopCopy copy) {
    Arena *arena = page->project->arena;
    const ReportBlock *block = copy.block;
    json_t *tags = json_array();
    if (block->title)
        json_array_append_new(tags, json_from_text(arena_format(arena, "%s at line %u",
                                                                block->title, block->place.line)));
    if (block->inlined_into.count > 0 || string_after(copy.function->symbol, "_Z"))
        json_array_append_new(tags,
                              json_from_text(arena_format(arena, "In %s", copy.function->name)));
    vec_each (call, block->inlined_into)
        json_array_append_new(tags,
                              json_from_text(arena_format(arena, "Inlined into %s:%u",
                                                          basename(call.file ?: ""), call.line)));
    vec_each (origin, block->origins)
        json_array_append_new(tags, json_from_text(origin.text));
    if (block->copies > 1)
        json_array_append_new(tags, json_sprintf("%u identical copies", block->copies));
    if (copy.function->instances.count > 0)
        json_array_append_new(
            tags, json_sprintf("%u identical instances", copy.function->instances.count + 1));
    return json_pack("{si sb si so so so}", "outcome", block_outcome(block), "spare", copy.is_spare,
                     "samples", code_samples(&block->code), "tags", tags, "remarks",
                     remarks_json(page, block->remarks), "assembly",
                     tallies_json(block->code.assembly));
}

/* Among the loops of its own function. */
static unsigned depth_of(const Project *project, const ReportBlock *block) {
    unsigned depth = 0;
    for (const ReportBlock *outer = block; (outer = map_get(&project->parent_of, outer));)
        depth += !outer->title && outer->inlined_into.count == block->inlined_into.count &&
                 compare_places(outer->place, block->place) != 0;
    return depth;
}

static json_t *loop_json(const Page *page, const SourceLoop *loop) {
    const Project *project = page->project;
    const LoopCopy *leader = leading_copy(loop);
    json_t *copies = json_pack("[o]", copy_json(page, *leader));
    vec_each (copy, loop->copies)
        if (copy.block != leader->block)
            json_array_append_new(copies, copy_json(page, copy));
    Advice advice = best_advice(project, loop);
    const char *text = arena_strndup(project->arena, loop->excerpt, strcspn(loop->excerpt, "\n"));
    json_t *row = json_pack("{si si si so so si so si si so so}", "file", loop->file->index, "line",
                            loop->line, "depth", depth_of(project, leader->block), "function",
                            json_from_text(loop->function), "text", json_from_text(text), "outcome",
                            loop->outcome, "lanes", json_from_text(loop_lanes(loop)), "samples",
                            loop->samples, "spare", spare_samples(loop), "calls",
                            tallies_json(loop_calls(project->arena, loop)), "copies", copies);
    if (outcome_words(loop) != outcome_names[loop->outcome])
        json_object_set_new(row, "verdict", json_string(outcome_words(loop)));
    if (advice.gain > 0)
        json_object_update_new(row, json_pack("{sf so si}", "gain", advice.gain, "advice",
                                              json_from_text(advice.remark->text), "adviceLine",
                                              advice.loop->line));
    return row;
}

static void add_regions(const Page *page, const ReportFunction *function, ReportBlockVec blocks,
                        json_t *copies) {
    vec_each (block, blocks) {
        if (block->title)
            json_array_append_new(copies, copy_json(page, (LoopCopy){block, function, false}));
        add_regions(page, function, block->children, copies);
    }
}

/* A function has a row if there is something to say of it besides its loops. */
static void add_function(const Page *page, const SourceView *file, const ReportFunction *function,
                         json_t *rows) {
    json_t *parts = json_array();
    if (function->remarks.count > 0)
        json_array_append_new(
            parts, copy_json(page, (LoopCopy){&(ReportBlock){.remarks = function->remarks},
                                              function, false}));
    add_regions(page, function, function->blocks, parts);
    if (json_array_size(parts) > 0 || code_samples(&function->code) > 0)
        json_array_append_new(rows, json_pack("{si si si so ss si si so sO}", "file", file->index,
                                              "line", function->place.line, "depth", 0, "function",
                                              json_from_text(function->name), "text", "", "outcome",
                                              NO_OUTCOME, "samples", code_samples(&function->code),
                                              "calls", tallies_json(function->code.calls), "copies",
                                              parts));
    json_decref(parts);
}

static json_t *file_json(Arena *arena, const SourceView *file, const char *source_root) {
    SourceText source = source_text(arena, file, source_root);
    json_t *lines = json_array();
    vec_each (line, source.lines)
        json_array_append_new(lines, json_from_text(line));
    return json_pack("{so so so}", "title", json_from_text(file->title), "notice",
                     json_from_text(source.notice), "lines", lines);
}

/* Only a `<` can end a script element, and in JSON it occurs only within strings. */
static void append_within_script(Text *out, const char *json) {
    while (*json) {
        size_t length = strcspn(json, "<");
        text_append_bytes(out, json, length);
        text_append(out, json[length] ? "\\u003c" : "");
        json += length + (json[length] != '\0');
    }
}

void view_html(Text *out, const Project *project, const ViewSettings *settings) {
    Page page = {project, json_object()};
    json_t *files = json_array(), *rows = json_array(), *outcomes = json_array();
    vec_each (file, project->files) {
        json_array_append_new(files, file_json(project->arena, file, settings->source_root));
        vec_each (function, file->functions)
            add_function(&page, file, function, rows);
        vec_each (loop, file->loops)
            json_array_append_new(rows, loop_json(&page, loop));
    }
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_array_append_new(outcomes, json_string(outcome_names[outcome]));
    Text data = text_new(out->arena);
    text_append_json(&data,
                     json_pack("{so so so so si sf}", "outcomes", outcomes, "explanations",
                               page.explanations, "files", files, "rows", rows, "samples",
                               project->profile.samples, "seconds", project->profile.seconds),
                     JSON_COMPACT);

    const char *mark = strstr(report_page, DATA_MARK);
    text_append_bytes(out, report_page, (size_t)(mark - report_page));
    append_within_script(out, text_string(&data));
    text_append(out, mark + strlen(DATA_MARK));
}
