/* `weft profile`: sample a run, and show the loops that its time went to. */
#include "cli/cli.h"
#include "cli/perf.h"
#include "support/file.h"
#include "viewer/views.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A prime, so that samples do not fall in step with a timer of the program's. */
enum { USUAL_FREQUENCY = 499, MAX_FREQUENCY = 100000, FEWEST_SAMPLES = 50 };

typedef struct {
    const char *input, *output;
    unsigned frequency;
    StringVec command;
} Request;

static Request parse_request(StringVec words) {
    Request request = {.frequency = USUAL_FREQUENCY};
    unsigned i = 0;
    for (; i < words.count && words.items[i][0] == '-'; i++) {
        const char *value;
        if (string_equals(words.items[i], "--")) {
            i++;
            break;
        }
        if ((value = cli_value(words, &i, "-i")))
            request.input = value;
        else if ((value = cli_value(words, &i, "-o")))
            request.output = value;
        else if (!(value = cli_value(words, &i, "--frequency")))
            cli_fail("unknown option '%s'; see `weft profile --help`", words.items[i]);
        else if (!string_to_number(value, MAX_FREQUENCY, &request.frequency) || !request.frequency)
            cli_fail("invalid value '%s' for --frequency: expected 1 to %d", value, MAX_FREQUENCY);
    }
    if (i < words.count)
        request.command = (StringVec){words.items + i, words.count - i, 0};
    if (!request.input == (request.command.count == 0))
        cli_fail("give either a command to run, or -i and a file of perf's; see `weft profile "
                 "--help`");
    return request;
}

static bool is_runnable(const char *path) {
    return is_regular_file(path) && access(path, X_OK) == 0;
}

static void check_command(Arena *arena, const char *name) {
    StringVec folders = string_split(arena, strchr(name, '/') ? NULL : getenv("PATH"), ':');
    vec_each (folder, folders)
        if (is_runnable(arena_format(arena, "%s/%s", *folder ? folder : ".", name)))
            return;
    if (!strchr(name, '/') || !is_runnable(name))
        cli_fail("cannot run '%s': there is no such program%s", name,
                 is_runnable(name) ? " on the PATH; put ./ before it" : "");
}

/* Found out before the run, which may be long. */
static void check_output(Arena *arena, const Request *request) {
    const char *path = request->output;
    if (is_elf_file(path) || (request->input && is_same_file(path, request->input)))
        cli_fail("'%s' is an input; give -o another name", path);
    const char *folder = arena_format(arena, "%.*s.", (int)(basename(path) - path), path);
    if (access(path, W_OK) != 0 && access(folder, W_OK) != 0)
        cli_fail("cannot write '%s': %s", path, strerror(errno));
}

static char recording[PATH_MAX];

static void remove_recording(void) {
    unlink(recording);
}

static const char *record(Arena *arena, const Request *request) {
    check_command(arena, request->command.items[0]);
    const char *folder = getenv("TMPDIR") ?: "/tmp";
    snprintf(recording, sizeof recording, "%s/weft-profile-XXXXXX", folder);
    int file = mkstemp(recording);
    if (file < 0)
        cli_fail("cannot make a file in '%s': %s", folder, strerror(errno));
    close(file);
    atexit(remove_recording);
    int status = perf_record(arena, recording, request->frequency, request->command);
    if (status != 0)
        fprintf(stderr, "weft: warning: the command ended with status %d\n", status);
    return recording;
}

static void save(const Project *project, const char *path) {
    vec_each (program, project->programs)
        cli_check(program_disassemble(project->arena, program, false));
    Text json = text_new(project->arena);
    profile_append_json(&json, &project->profile, project->units);
    if (!file_replace(path, json.bytes, json.length))
        cli_fail("cannot write '%s': %s", path, strerror(errno));
}

static int run_profile(Arena *arena, StringVec arguments) {
    Request request = parse_request(arguments);
    if (request.output)
        check_output(arena, &request);
    RunProfile profile = {0};
    ProgramVec programs = perf_read(arena, request.input ?: record(arena, &request), &profile);
    if (profile.samples < FEWEST_SAMPLES)
        cli_fail("%u samples are too few to go by, where %d are needed; run for longer, or raise "
                 "the frequency",
                 profile.samples, FEWEST_SAMPLES);
    if (programs.count == 0)
        cli_fail("no program that ran has an embedded report; compile and link with "
                 "-qopt-report-embed, and do not strip");

    Project project = project_of_run(arena, programs, profile);
    Text text = text_new(arena);
    view_hot(&text, &project, &(ViewSettings){0});
    fputs(text_string(&text), stdout);
    if (request.output)
        save(&project, request.output);
    return 0;
}

const Command profile_command = {
    .name = "profile",
    .summary = "find the loops that a program's time goes to",
    .usage = "usage: weft profile [OPTION...] -- COMMAND [ARGUMENT...]\n"
             "       weft profile [OPTION...] -i perf.data\n\n"
             "Runs the command under perf, and lists its hottest loops with what to try. Build it\n"
             "with -qopt-report-embed.\n\n"
             "  -i FILE         read what `perf record` wrote, instead of running a command\n"
             "  -o FILE         also save the profile, for `weft report`\n"
             "  --frequency N   take N samples in each second of CPU time (499)\n",
    .run = run_profile,
};
