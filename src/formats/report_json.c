/* The report and the saved profile as JSON. docs/report-json.md describes both. */
#include "formats/json.h"
#include "formats/report.h"
#include "support/file.h"

#include <limits.h>
#include <string.h>

#define FORMAT_NAME "weft-opt-report"
#define PROFILE_FORMAT_NAME "weft-profile"

static const char *const stage_names[STAGE_COUNT] = {"compile", "prelink", "link"};
static const char *const kind_names[] = {"done", "refusal", "note", "origin"};

/* Writing */

static json_t *write_strings(StringVec strings) {
    json_t *array = json_array();
    vec_each (string, strings)
        json_array_append_new(array, json_from_text(string));
    return array;
}

static json_t *write_place(SourcePlace place) {
    return json_pack("{so si si}", "file", json_from_text(place.file), "line", place.line, "column",
                     place.column);
}

static json_t *write_remarks(RemarkVec remarks) {
    json_t *array = json_array();
    vec_each (remark, remarks)
        json_array_append_new(array, json_pack("{si ss ss so so}", "number", remark.number, "kind",
                                               kind_names[remark.kind], "phase", remark.phase,
                                               "text", json_from_text(remark.text), "arguments",
                                               write_strings(remark.arguments)));
    return array;
}

static json_t *write_tallies(TallyVec tallies) {
    json_t *array = json_array();
    vec_each (tally, tallies)
        json_array_append_new(array, json_pack("{so si}", "name", json_from_text(tally.name),
                                               "samples", tally.samples));
    return array;
}

static void add_code(json_t *object, const Code *code) {
    if (code->number)
        json_object_set_new(object, "code", json_integer(code->number));
    if (code->samples)
        json_object_set_new(object, "samples", json_integer(code->samples));
    if (code->calls.count > 0)
        json_object_set_new(object, "calls", write_tallies(code->calls));
    if (code->assembly.count > 0)
        json_object_set_new(object, "assembly", write_tallies(code->assembly));
}

static json_t *write_blocks(ReportBlockVec blocks) {
    json_t *array = json_array();
    vec_each (block, blocks) {
        json_t *object = write_place(block->place), *calls = json_array();
        vec_each (call, block->inlined_into)
            json_array_append_new(calls, write_place(call));
        json_object_set_new(object, "title", json_from_text(block->title));
        json_object_set_new(object, "written_in", json_from_text(block->written_in));
        json_object_set_new(object, "excerpt", json_from_text(block->excerpt));
        json_object_set_new(object, "inlined_into", calls);
        json_object_set_new(object, "gone", json_boolean(block->is_gone));
        json_object_set_new(object, "copies", json_integer(block->copies));
        json_object_set_new(object, "origins", write_remarks(block->origins));
        json_object_set_new(object, "remarks", write_remarks(block->remarks));
        add_code(object, &block->code);
        json_object_set_new(object, "loops", write_blocks(block->children));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *write_function(const ReportFunction *function) {
    json_t *object = json_pack("{so so}", "name", json_from_text(function->name), "symbol",
                               json_from_text(function->symbol));
    json_object_update_new(object, write_place(function->place));
    json_object_set_new(object, "instances", write_strings(function->instances));
    json_object_set_new(object, "remarks", write_remarks(function->remarks));
    add_code(object, &function->code);
    json_object_set_new(object, "loops", write_blocks(function->blocks));
    return object;
}

static json_t *write_unit(const ReportUnit *unit) {
    json_t *sources = json_array(), *functions = json_array();
    vec_each (source, unit->sources)
        json_array_append_new(sources, json_pack("{so so so}", "name", json_from_text(source.name),
                                                 "path", json_from_text(source.path), "fingerprint",
                                                 json_from_text(source.fingerprint)));
    vec_each (function, unit->functions)
        json_array_append_new(functions, write_function(function));
    json_t *object =
        json_pack("{so so ss si so so}", "source", json_from_text(unit->source), "output",
                  json_from_text(unit->output), "stage", stage_names[unit->stage], "level",
                  unit->level, "files", sources, "functions", functions);
    if (unit->callees.count > 0)
        json_object_set_new(object, "callees", write_strings(unit->callees));
    return object;
}

static void append_document(Text *out, json_t *document, ReportUnitVec units) {
    json_t *array = json_array();
    vec_each (unit, units)
        json_array_append_new(array, write_unit(unit));
    json_object_set_new(document, "producer", json_string("Weft " WEFT_VERSION));
    json_object_set_new(document, "units", array);
    text_append_json(out, document, JSON_COMPACT | JSON_REAL_PRECISION(9));
    text_append(out, "\n");
}

void report_append_json(Text *out, ReportUnitVec units) {
    append_document(
        out, json_pack("{ss si}", "format", FORMAT_NAME, "version", REPORT_JSON_VERSION), units);
}

void profile_append_json(Text *out, const RunProfile *profile, ReportUnitVec units) {
    append_document(out,
                    json_pack("{ss si so si sf so}", "format", PROFILE_FORMAT_NAME, "version",
                              PROFILE_JSON_VERSION, "event", json_from_text(profile->event),
                              "samples", profile->samples, "seconds", profile->seconds, "elsewhere",
                              write_tallies(profile->elsewhere)),
                    units);
}

/* Reading. After a problem it goes on with empty values, and the first problem is the answer.
 * Jansson's limit on nesting bounds the recursion. */

/* The way to the element being read, from the inside out. */
typedef struct Step {
    const struct Step *outer;
    const char *key;
    size_t index;
} Step;

typedef struct {
    Arena *arena;
    const Step *step;
    const char *problem;
} Reader;

/* As jq spells it. */
static void append_path(Text *out, const Step *step) {
    if (!step)
        return;
    append_path(out, step->outer);
    text_printf(out, ".%s[%zu]", step->key, step->index);
}

static void complain(Reader *reader, const char *key, const char *expected) {
    if (reader->problem)
        return;
    Text problem = text_new(reader->arena);
    text_printf(&problem, "'%s' should be %s%s", key, expected, reader->step ? ", in " : "");
    append_path(&problem, reader->step);
    reader->problem = text_string(&problem);
}

static const char *string_value(Reader *reader, const json_t *value, const char *key) {
    if (!json_is_string(value))
        complain(reader, key, "a string");
    return arena_strdup(reader->arena, json_string_value(value) ?: "");
}

static const char *read_string(Reader *reader, const json_t *object, const char *key) {
    return string_value(reader, json_object_get(object, key), key);
}

static const char *read_optional_string(Reader *reader, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return !value || json_is_null(value) ? NULL : string_value(reader, value, key);
}

static unsigned read_number(Reader *reader, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    json_int_t number = json_integer_value(value);
    if (json_is_integer(value) && number >= 0 && number <= INT_MAX)
        return (unsigned)number;
    complain(reader, key, "a whole number");
    return 0;
}

static unsigned read_choice(Reader *reader, const json_t *object, const char *key,
                            const char *const *names, unsigned count) {
    const char *name = read_string(reader, object, key);
    for (unsigned i = 0; i < count; i++)
        if (string_equals(name, names[i]))
            return i;
    complain(reader, key, arena_format(reader->arena, "a word such as \"%s\"", names[0]));
    return 0;
}

static const json_t *read_array(Reader *reader, const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    if (!json_is_array(array))
        complain(reader, key, "an array");
    return array;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define read_each(reader, vec, object, key, read_item)                                             \
    do {                                                                                           \
        const json_t *array = read_array(reader, object, key);                                     \
        Step step = {(reader)->step, key, 0};                                                      \
        for ((reader)->step = &step; step.index < json_array_size(array); step.index++)            \
            vec_push((reader)->arena, vec, read_item(reader, json_array_get(array, step.index)));  \
        (reader)->step = step.outer;                                                               \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static const char *read_word(Reader *reader, const json_t *value) {
    return string_value(reader, value, "each argument, instance and callee");
}

static SourcePlace read_place(Reader *reader, const json_t *object) {
    return (SourcePlace){read_optional_string(reader, object, "file"),
                         read_number(reader, object, "line"),
                         read_number(reader, object, "column")};
}

static Remark read_remark(Reader *reader, const json_t *object) {
    Remark remark = {.number = read_number(reader, object, "number"),
                     .text = read_string(reader, object, "text"),
                     .kind = read_choice(reader, object, "kind", kind_names, COUNT_OF(kind_names)),
                     .phase = read_string(reader, object, "phase")};
    read_each(reader, &remark.arguments, object, "arguments", read_word);
    return remark;
}

static Tally read_tally(Reader *reader, const json_t *object) {
    return (Tally){read_string(reader, object, "name"), read_number(reader, object, "samples")};
}

static Code read_code(Reader *reader, const json_t *object) {
    Code code = {0};
    if (json_object_get(object, "code"))
        code.number = read_number(reader, object, "code");
    if (json_object_get(object, "samples"))
        code.samples = read_number(reader, object, "samples");
    if (json_object_get(object, "calls"))
        read_each(reader, &code.calls, object, "calls", read_tally);
    if (json_object_get(object, "assembly"))
        read_each(reader, &code.assembly, object, "assembly", read_tally);
    return code;
}

static ReportBlock *read_block(Reader *reader, const json_t *object) {
    ReportBlock *block = NEW(reader->arena, ReportBlock);
    block->place = read_place(reader, object);
    block->title = read_optional_string(reader, object, "title");
    block->written_in = read_optional_string(reader, object, "written_in");
    block->excerpt = read_optional_string(reader, object, "excerpt");
    block->is_gone = json_is_true(json_object_get(object, "gone"));
    block->copies = read_number(reader, object, "copies");
    block->code = read_code(reader, object);
    read_each(reader, &block->inlined_into, object, "inlined_into", read_place);
    read_each(reader, &block->origins, object, "origins", read_remark);
    read_each(reader, &block->remarks, object, "remarks", read_remark);
    read_each(reader, &block->children, object, "loops", read_block);
    return block;
}

static ReportFunction *read_function(Reader *reader, const json_t *object) {
    ReportFunction *function = NEW(reader->arena, ReportFunction);
    function->name = read_string(reader, object, "name");
    function->symbol = read_string(reader, object, "symbol");
    function->place = read_place(reader, object);
    function->code = read_code(reader, object);
    read_each(reader, &function->instances, object, "instances", read_word);
    read_each(reader, &function->remarks, object, "remarks", read_remark);
    read_each(reader, &function->blocks, object, "loops", read_block);
    return function;
}

static ReportSource read_source(Reader *reader, const json_t *object) {
    return (ReportSource){read_string(reader, object, "name"), read_string(reader, object, "path"),
                          read_optional_string(reader, object, "fingerprint")};
}

static ReportUnit *read_unit(Reader *reader, const json_t *object) {
    ReportUnit *unit = NEW(reader->arena, ReportUnit);
    unit->source = read_string(reader, object, "source");
    unit->output = read_string(reader, object, "output");
    unit->stage = read_choice(reader, object, "stage", stage_names, STAGE_COUNT);
    unit->level = read_number(reader, object, "level");
    read_each(reader, &unit->sources, object, "files", read_source);
    read_each(reader, &unit->functions, object, "functions", read_function);
    if (json_object_get(object, "callees"))
        read_each(reader, &unit->callees, object, "callees", read_word);
    return unit;
}

static void read_profile(Reader *reader, const json_t *object, RunProfile *profile) {
    profile->event = read_string(reader, object, "event");
    profile->samples = read_number(reader, object, "samples");
    const json_t *seconds = json_object_get(object, "seconds");
    if (!json_is_number(seconds))
        complain(reader, "seconds", "a number");
    profile->seconds = json_number_value(seconds);
    read_each(reader, &profile->elsewhere, object, "elsewhere", read_tally);
}

static const char *read_report(Reader *reader, const json_t *report, ReportUnitVec *units,
                               RunProfile *profile) {
    const char *format = json_string_value(json_object_get(report, "format")) ?: "";
    bool is_profile = profile && string_equals(format, PROFILE_FORMAT_NAME);
    if (!is_profile && !string_equals(format, FORMAT_NAME))
        return "it is JSON, but no optimization report of Weft's";
    unsigned version = read_number(reader, report, "version");
    unsigned known = is_profile ? PROFILE_JSON_VERSION : REPORT_JSON_VERSION;
    if (version > known)
        return newer_version_problem(reader->arena, version, known);
    if (is_profile && profile->event)
        return "it is a second profile; give one at a time, or compare two with `weft report diff`";
    if (is_profile)
        read_profile(reader, report, profile);
    read_each(reader, units, report, "units", read_unit);
    return reader->problem;
}

/* A cut may also fall inside a character or a word, which Jansson takes for other mistakes. */
static bool is_cut_short(const char *json, size_t length, const json_error_t *error) {
    enum { LONGEST_CHARACTER = 4 };
    enum json_error_code code = json_error_code(error);
    size_t unread = length - (size_t)error->position;
    if (code == json_error_premature_end_of_input)
        return true;
    return json[0] == '{' && json[length - 1] != '}' &&
           unread < (code == json_error_invalid_utf8 ? LONGEST_CHARACTER : 1);
}

/* Standard output gets a report for each source file, one after another. */
const char *profile_parse_json(Arena *arena, const Text *json, ReportUnitVec *units,
                               RunProfile *profile) {
    const char *at = text_string(json), *end = at + json->length;
    do {
        json_error_t error;
        json_t *report = json_loadb(at, (size_t)(end - at), JSON_DISABLE_EOF_CHECK, &error);
        if (!report && is_cut_short(at, (size_t)(end - at), &error))
            return "it is truncated: the JSON ends too early";
        if (!report)
            return arena_format(
                arena, "it is not JSON, in UTF-8 with no byte order mark (line %d, column %d: %s)",
                error.line, error.column, string_printable(arena, error.text));
        Reader reader = {.arena = arena};
        const char *problem = read_report(&reader, report, units, profile);
        json_decref(report);
        if (problem)
            return problem;
        at += error.position;
        at += strspn(at, " \t\r\n");
    } while (at < end);
    return NULL;
}

const char *report_parse_json(Arena *arena, const Text *json, ReportUnitVec *units) {
    return profile_parse_json(arena, json, units, NULL);
}
