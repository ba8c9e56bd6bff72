/* SARIF 2.1.0, for editors and code review: one result for each verdict on a loop. */
#include "formats/json.h"
#include "viewer/timing.h"
#include "viewer/views.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    json_t *results, *rules, *notifications;
    json_t *rule_ids; /* as a set */
    const Project *project;
} Log;

static json_t *message(const char *text) {
    return json_pack("{so}", "text", json_from_text(text));
}

static json_t *artifact_location(Arena *arena, const SourceView *file) {
    Text uri = text_new(arena);
    text_append(&uri, file->title[0] == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)file->title; *at; at++)
        text_printf(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    return json_pack("{ss}", "uri", text_string(&uri));
}

/* Compilers count bytes, and SARIF characters. */
static unsigned character_column(SourceText source, const SourceLoop *loop) {
    const char *line = loop->line <= source.lines.count ? source.lines.items[loop->line - 1] : "";
    unsigned column = loop->column ?: 1;
    for (unsigned i = 0; i + 1 < loop->column && line[i]; i++)
        column -= (line[i] & 0xC0) == 0x80;
    return column;
}

static json_t *location(Arena *arena, SourceText source, const SourceLoop *loop) {
    json_t *physical = json_pack("{so}", "artifactLocation", artifact_location(arena, loop->file));
    if (loop->line > 0)
        json_object_set_new(physical, "region",
                            json_pack("{si si}", "startLine", loop->line, "startColumn",
                                      character_column(source, loop)));
    return json_pack("{so s[{so ss}]}", "physicalLocation", physical, "logicalLocations", "name",
                     json_from_text(loop->function), "kind", "function");
}

static void add_rule(Log *log, const char *id, const RemarkInfo *info) {
    if (json_object_get(log->rule_ids, id))
        return;
    json_object_set_new(log->rule_ids, id, json_true());
    json_t *rule = json_pack("{ss}", "id", id);
    if (info) {
        json_object_set_new(rule, "shortDescription", message(remark_outline(log->arena, info)));
        json_object_set_new(rule, "fullDescription", message(info->explanation));
    }
    json_array_append_new(log->rules, rule);
}

/* The verdict, the notes of its phase that follow it, and the copy that it is about. */
static const char *result_text(Arena *arena, const ReportBlock *block, unsigned index) {
    Text text = text_new(arena);
    const Remark *remarks = block->remarks.items;
    text_append(&text, remarks[index].text);
    for (unsigned i = index + 1; i < block->remarks.count && remarks[i].kind == REMARK_IS_NOTE; i++)
        if (string_equals(remarks[i].phase, remarks[index].phase))
            text_printf(&text, "; %s", remarks[i].text);
    vec_each (origin, block->origins)
        text_printf(&text, " (%s)", origin.text);
    vec_each (call, block->inlined_into)
        text_printf(&text, " (inlined into %s:%u)", call.file ?: "", call.line);

    /* In SARIF, square brackets make links. */
    Text escaped = text_new(arena);
    for (const char *at = text_string(&text); *at; at++)
        text_printf(&escaped, strchr("[]\\", *at) ? "\\%c" : "%c", *at);
    return text_string(&escaped);
}

static void add_results(Log *log, SourceText source, const SourceLoop *loop,
                        const ReportBlock *block) {
    vec_each (remark, block->remarks) {
        bool is_ignored_simd = remark.number == remark_table[REMARK_SIMD_IGNORED].number;
        if (remark.kind == REMARK_IS_NOTE && !is_ignored_simd)
            continue;
        bool is_warning = is_ignored_simd || (remark.kind == REMARK_IS_REFUSAL &&
                                              block_outcome(block) == OUTCOME_SCALAR);
        const char *id = arena_format(log->arena, "%u", remark.number);
        add_rule(log, id, remark_numbered(remark.number));
        const char *fingerprint = source_fingerprint(
            log->arena, arena_format(log->arena, "%s\n%s", loop->function, loop->excerpt));
        json_t *result = json_pack(
            "{ss ss so s[o] s{ss}}", "ruleId", id, "level", is_warning ? "warning" : "note",
            "message", message(result_text(log->arena, block, remark_index)), "locations",
            location(log->arena, source, loop), "partialFingerprints", "loopText/v1", fingerprint);
        if (log->project->profile.event)
            json_object_set_new(result, "rank",
                                json_real(percent_of_run(log->project, loop->samples)));
        json_array_append_new(log->results, result);
    }
}

void view_sarif(Text *out, const Project *project, const ViewSettings *settings) {
    Log log = {out->arena, json_array(), json_array(), json_array(), json_object(), project};
    vec_each (file, project->files) {
        SourceText source = source_text(log.arena, file, settings->source_root);
        if (source.notice)
            json_array_append_new(
                log.notifications,
                json_pack("{ss so}", "level", "warning", "message",
                          message(arena_format(log.arena, "%s %s", file->title, source.notice))));
        vec_each (loop, file->loops)
            vec_each (copy, loop->copies)
                if (!copy.is_spare)
                    add_results(&log, source, loop, copy.block);
    }
    json_decref(log.rule_ids);
    json_t *run =
        json_pack("{s{s{ss ss so}} s[{sb so}] ss so}", "tool", "driver", "name", "Weft", "version",
                  WEFT_VERSION, "rules", log.rules, "invocations", "executionSuccessful", true,
                  "toolExecutionNotifications", log.notifications, "columnKind",
                  "unicodeCodePoints", "results", log.results);
    text_append_json(out, json_pack("{ss s[o]}", "version", "2.1.0", "runs", run),
                     JSON_INDENT(1) | JSON_REAL_PRECISION(4));
    text_append(out, "\n");
}
