/* One self-contained page. Users' text reaches it only as JSON, and page.js sets it only as text.
 */
#include "formats/json.h"
#include "viewer/views.h"

#include <string.h>

/* page/page.html with its style and script, from the build. */
#include "report_page.h"

#define DATA_MARK "@DATA@"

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

static json_t *blocks_json(const Page *page, ReportBlockVec blocks, bool are_spare) {
    Arena *arena = page->project->arena;
    json_t *array = json_array();
    vec_each (block, blocks) {
        const SourceView *file = map_get(&page->project->file_of, block);
        bool is_spare = are_spare || is_spare_block(block);
        json_t *tags = json_array();
        vec_each (call, block->inlined_into)
            json_array_append_new(
                tags, json_from_text(arena_format(arena, "Inlined into %s:%u",
                                                  basename(call.file ?: ""), call.line)));
        vec_each (origin, block->origins)
            json_array_append_new(tags, json_from_text(origin.text));
        if (block->copies > 1)
            json_array_append_new(tags, json_sprintf("%u identical copies", block->copies));
        const char *excerpt = block->title ?: block->excerpt ?: "loop";
        json_array_append_new(
            array,
            json_pack("{si si so si sb so so so}", "file", file->index, "line", block->place.line,
                      "text", json_from_text(arena_strndup(arena, excerpt, strcspn(excerpt, "\n"))),
                      "outcome", block->title ? -1 : (int)block_outcome(block), "spare", is_spare,
                      "tags", tags, "remarks", remarks_json(page, block->remarks), "loops",
                      blocks_json(page, block->children, is_spare)));
    }
    return array;
}

static json_t *file_json(const Page *page, const SourceView *file, const char *source_root) {
    SourceText source = source_text(page->project->arena, file, source_root);
    json_t *lines = json_array(), *functions = json_array(), *loops = json_array();
    vec_each (line, source.lines)
        json_array_append_new(lines, json_from_text(line));
    vec_each (loop, file->loops)
        json_array_append_new(loops, json_pack("[i i]", loop->line, loop->outcome));
    vec_each (function, file->functions)
        json_array_append_new(functions,
                              json_pack("{so si so so}", "name", json_from_text(function->name),
                                        "instances", function->instances.count, "remarks",
                                        remarks_json(page, function->remarks), "loops",
                                        blocks_json(page, function->blocks, false)));
    return json_pack("{so so so so so}", "title", json_from_text(file->title), "notice",
                     json_from_text(source.notice), "lines", lines, "loops", loops, "functions",
                     functions);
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
    json_t *files = json_array(), *outcomes = json_array();
    vec_each (file, project->files)
        json_array_append_new(files, file_json(&page, file, settings->source_root));
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_array_append_new(outcomes, json_string(outcome_names[outcome]));
    Text data = text_new(out->arena);
    text_append_json(&data,
                     json_pack("{so so so}", "outcomes", outcomes, "explanations",
                               page.explanations, "files", files),
                     JSON_COMPACT);

    const char *mark = strstr(report_page, DATA_MARK);
    text_append_bytes(out, report_page, (size_t)(mark - report_page));
    append_within_script(out, text_string(&data));
    text_append(out, mark + strlen(DATA_MARK));
}
