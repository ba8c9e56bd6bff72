#include "cli/perf.h"

#include "cli/cli.h"
#include "support/process.h"
#include "viewer/samples.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    StringVec lines;
} Lines;

static void keep_line(void *state, char *line) {
    Lines *kept = state;
    vec_push(kept->arena, &kept->lines, arena_strdup(kept->arena, line));
}

/* Perf explains at length. Its first line says the most, unless that is only "Error:". */
static const char *first_complaint(Arena *arena, const Text *errors) {
    StringVec lines = string_lines(arena, text_string(errors));
    vec_each (line, lines)
        if (*line && !is_one_of(line, "Error: Warning:"))
            return string_printable(arena, line);
    return "it gave no reason";
}

static void run_perf(Arena *arena, const char *const *command, const char *task,
                     ProcessOutput output) {
    Text errors = text_new(arena);
    output.errors = &errors;
    int status = process_run(command, output);
    if (status < 0)
        cli_fail("cannot run perf: %s; on Debian, install the package linux-perf", strerror(errno));
    if (status != 0 && strstr(text_string(&errors), "perf_event_paranoid"))
        cli_fail("perf has no permission to take samples; as root, run `sysctl "
                 "kernel.perf_event_paranoid=2`, or give a container the capability PERFMON");
    if (status != 0)
        cli_fail("perf cannot %s: %s", task, first_complaint(arena, &errors));
}

/* Perf counts cycles if it can, and goes by the CPU clock if not. With each sample it copies the
 * top of the stack, which is enough to find the caller of most library functions. */
static const char *const *record_command(Arena *arena, const char *data, unsigned frequency,
                                         StringVec command) {
    const char *start[] = {"perf",
                           "record",
                           "--call-graph=dwarf,2048",
                           "--no-buildid",
                           "--no-bpf-event",
                           arena_format(arena, "--freq=%u", frequency),
                           arena_format(arena, "--output=%s", data)};
    StringVec words = {0};
    for (unsigned i = 0; i < COUNT_OF(start); i++)
        vec_push(arena, &words, start[i]);
    vec_each (word, command)
        vec_push(arena, &words, word);
    vec_push(arena, &words, NULL);
    return words.items;
}

static volatile sig_atomic_t interruption;

static void carry_on(int signal_number) {
    interruption = signal_number;
}

int perf_record(Arena *arena, const char *data, unsigned frequency, StringVec command) {
    /* In the real run, perf's failures could not be told from the command's. */
    const char *trial[] = {"--", "true"};
    run_perf(arena,
             record_command(arena, "/dev/null", frequency, (StringVec){trial, COUNT_OF(trial), 0}),
             "take samples", (ProcessOutput){0});

    StringVec words = {0};
    vec_push(arena, &words, "--quiet");
    vec_push(arena, &words, "--");
    vec_each (word, command)
        vec_push(arena, &words, word);
    /* Ctrl-C ends the command, and what was sampled until then is shown. */
    sighandler_t before = signal(SIGINT, carry_on);
    int status = process_run(record_command(arena, data, frequency, words), (ProcessOutput){0});
    signal(SIGINT, before);
    return interruption ? 0 : status;
}

static StringVec ask_about(Arena *arena, const char *data, const char *tool, const char *option) {
    const char *command[] = {"perf", tool, "--input", data, option, NULL};
    Lines answer = {.arena = arena};
    run_perf(arena, command, arena_format(arena, "read '%s'", data),
             (ProcessOutput){.see_line = keep_line, .state = &answer});
    return answer.lines;
}

/* "cycles:u: sample_freq=499". Returns the samples in a second, or 0. */
static double read_event(Arena *arena, const char *data, RunProfile *profile) {
    StringVec events = ask_about(arena, data, "evlist", "--freq");
    vec_each (event, events) {
        if (!is_time_event(event))
            continue;
        profile->event = strstr(event, "clock") ? "the CPU clock" : "cycles";
        const char *frequency = strstr(event, "sample_freq=");
        return frequency ? strtod(strchr(frequency, '=') + 1, NULL) : 0;
    }
    cli_fail("'%s' has no samples of cycles or of the CPU clock; record it without -e", data);
}

/* Each of `ids` is a build ID and a path. Perf lists only the files that samples fell in. */
static bool is_same_build(const Program *program, StringVec ids, const char *data) {
    vec_each (id, ids) {
        const char *path = strchr(id, '/');
        if (program->build_id && *id != ' ' && path && string_equals(path, program->path))
            return strncmp(id, program->build_id, strcspn(id, " ")) == 0 ||
                   string_after(id, program->build_id);
    }
    struct stat built, recorded;
    return stat(program->path, &built) != 0 || stat(data, &recorded) != 0 ||
           built.st_mtime <= recorded.st_mtime;
}

ProgramVec perf_read(Arena *arena, const char *data, RunProfile *profile) {
    double frequency = read_event(arena, data, profile);
    Sampler *sampler = sampler_new(arena, profile);
    const char *command[] = {"perf", "script", "--input", data, PERF_SCRIPT_WORDS, NULL};
    run_perf(arena, command, arena_format(arena, "read '%s'", data),
             (ProcessOutput){.see_line = sampler_read_line, .state = sampler});
    ProgramVec programs = {0};
    cli_check(sampler_finish(sampler, &programs));
    profile->seconds = frequency > 0 ? profile->samples / frequency : 0;

    StringVec ids = ask_about(arena, data, "buildid-list", NULL);
    vec_each (program, programs)
        if (!is_same_build(program, ids, data))
            cli_fail("'%s' is a profile of another build of '%s'; record it again", data,
                     string_printable(arena, program->path));
    return programs;
}
