/* JSON reports, through every view; and the shared report files that a compiler edits. */
#include "fuzz.h"
#include "viewer/views.h"

#include "formats/json.h"

#include <string.h>

static const char *as_json(Arena *arena, ReportUnitVec units) {
    Text json = text_new(arena);
    report_append_json(&json, units);
    return text_string(&json);
}

static void check_round_trip(Arena *arena, ReportUnitVec units) {
    Text written = text_new(arena);
    report_append_json(&written, units);
    ReportUnitVec again = {0};
    assert(!report_parse_json(arena, &written, &again));
    assert(string_equals(text_string(&written), as_json(arena, again)));
}

static const char *shown(View *view, const Project *project) {
    Text out = text_new(project->arena);
    view(&out, project, &(ViewSettings){0});
    return text_string(&out);
}

static void check_views(const Project *project) {
    assert(is_printable(shown(view_summary, project)));
    assert(is_printable(shown(view_source, project)));
    json_t *sarif = json_loads(shown(view_sarif, project), 0, NULL);
    assert(sarif);
    json_decref(sarif);
    const char *data = strstr(shown(view_html, project), "{\"outcomes\"");
    assert(data && string_after(data + strcspn(data, "<") - 1, "}</script>"));

    Text text = text_new(project->arena);
    vec_each (unit, project->units) {
        vec_each (function, unit->functions) {
            report_append_function(&text, function, FUNCTION_HEADING);
            report_append_lines(&text, function);
        }
    }
    assert(is_printable(text_string(&text)));
}

static Project project_of(Arena *arena, const ReportUnitVec units) {
    const char *json = as_json(arena, units), *path = scratch_file("part", json, strlen(json));
    Project project;
    assert(!project_load(arena, (StringVec){&path, 1, 1}, &project));
    return project;
}

/* A build has lost nothing against itself. Its first unit and the others stand for two builds. */
static void check_diff(const Project *project) {
    Arena *arena = project->arena;
    ReportUnitVec units = project->units;
    Text out = text_new(arena);
    Project same = project_of(arena, units);
    assert(view_diff(&out, project, &same) == 0);
    if (units.count > 1) {
        Project old = project_of(arena, (ReportUnitVec){units.items, 1, 0});
        Project new = project_of(arena, (ReportUnitVec){units.items + 1, units.count - 1, 0});
        view_diff(&out, &old, &new);
    }
    assert(is_printable(text_string(&out)));
}

void fuzz(Arena *arena, const Text *input) {
    const char *path = scratch_file("input", input->bytes, input->length);
    Project project;
    const char *problem = project_load(arena, (StringVec){&path, 1, 1}, &project);
    if (problem) {
        assert(is_printable(problem));
    } else {
        check_round_trip(arena, project.units);
        check_views(&project);
        check_diff(&project);
    }
    ReportUnit unit = {.source = "a.c", .output = "a.o"};
    assert(report_file_write(arena, path, *input->bytes == '{' ? FORMAT_JSON : FORMAT_TEXT, &unit,
                             true));
}
