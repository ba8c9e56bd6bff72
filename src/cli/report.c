/* `weft report`: read JSON reports, and show them. */
#include "cli/cli.h"
#include "support/file.h"
#include "viewer/views.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    View *show;
} views[] = {
    {"summary", view_summary}, {"source", view_source}, {"html", view_html}, {"sarif", view_sarif}};

typedef struct {
    StringVec paths;
    const char *output, *color;
    ViewSettings settings;
} Request;

static Request parse_request(Arena *arena, StringVec words, unsigned first) {
    Request request = {.color = "auto"};
    for (unsigned i = first; i < words.count; i++) {
        const char *value;
        if (words.items[i][0] != '-')
            vec_push(arena, &request.paths, words.items[i]);
        else if ((value = cli_value(words, &i, "-o")))
            request.output = value;
        else if ((value = cli_value(words, &i, "--source-root")))
            request.settings.source_root = value;
        else if ((value = cli_value(words, &i, "--color")))
            request.color = value;
        else
            cli_fail("unknown option '%s'; see `weft report --help`", words.items[i]);
    }
    if (string_equals(request.color, "auto"))
        request.settings.has_color =
            !request.output && isatty(STDOUT_FILENO) && !getenv("NO_COLOR");
    else if (string_equals(request.color, "always"))
        request.settings.has_color = true;
    else if (!string_equals(request.color, "never"))
        cli_fail("invalid value '%s' for --color: expected auto, always or never", request.color);
    return request;
}

static Project load(Arena *arena, StringVec paths) {
    Project project;
    cli_check(project_load(arena, paths, &project));
    return project;
}

/* A search of a folder reads every file with a report's name. */
static void check_output(const Request *request) {
    const char *path = request->output;
    bool is_input =
        is_source_file(path) || string_equals(strstr(path, ".optrpt.json") ?: "", ".optrpt.json");
    vec_each (input, request->paths)
        is_input |= is_same_file(input, path);
    if (is_input && is_regular_file(path))
        cli_fail("will not write to '%s': it is a report or a source file", path);
}

static void deliver(const Request *request, const Text *text) {
    bool is_done = request->output ? file_replace(request->output, text->bytes, text->length)
                                   : stream_write_whole(stdout, text);
    if (!is_done)
        cli_fail("cannot write '%s': %s", request->output ?: "the output", strerror(errno));
}

static int run_diff(Arena *arena, const Request *request) {
    if (request->paths.count != 2)
        cli_fail("diff takes two reports, build trees, programs or profiles: the old and the new");
    Project old = load(arena, (StringVec){request->paths.items, 1, 1});
    Project new = load(arena, (StringVec){request->paths.items + 1, 1, 1});
    Text text = text_new(arena);
    unsigned lost = view_diff(&text, &old, &new);
    deliver(request, &text);
    return lost > 0;
}

static int run_report(Arena *arena, StringVec arguments) {
    const char *name = arguments.count > 0 ? arguments.items[0] : "";
    View *show = NULL;
    for (unsigned i = 0; i < COUNT_OF(views); i++)
        if (string_equals(name, views[i].name))
            show = views[i].show;
    bool is_diff = string_equals(name, "diff");
    Request request = parse_request(arena, arguments, show || is_diff);
    if (request.output)
        check_output(&request);
    if (is_diff)
        return run_diff(arena, &request);

    if (request.paths.count == 0)
        vec_push(arena, &request.paths, ".");
    Project project = load(arena, request.paths);
    if (show == view_html)
        vec_each (program, project.programs)
            cli_check(program_disassemble(arena, program, true));
    Text text = text_new(arena);
    (show ?: view_summary)(&text, &project, &request.settings);
    deliver(&request, &text);
    return 0;
}

const Command report_command = {
    .name = "report",
    .summary = "show or compare optimization reports",
    .usage = "usage: weft report [summary|source|html|sarif] [OPTION...] [PATH...]\n"
             "       weft report diff [OPTION...] OLD NEW\n\n"
             "A path is a report made with -qopt-report-format=json, a build tree to search for\n"
             "them, a program built with -qopt-report-embed, or what `weft profile -o` saved. The\n"
             "default is the current folder.\n\n"
             "  summary   how the loops fared, and the most common obstacles (the default)\n"
             "  source    the source, with each loop's remarks under it\n"
             "  html      one self-contained page, with a table of loops beside the source\n"
             "  sarif     SARIF 2.1.0, for editors and code review\n"
             "  diff      what changed; the exit status is 1 if a loop has lost an optimization\n\n"
             "  -o FILE             write to FILE\n"
             "  --source-root DIR   look in DIR for source files that have moved\n"
             "  --color WHEN        auto, always or never\n",
    .run = run_report,
};
