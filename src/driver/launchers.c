/* Being run by ccache or distcc. Both take a compiler for one file, which turns a preprocessed
 * source into one object. Weft is several files, reads variables, and may write more than the
 * object. */
#include "driver/driver.h"
#include "formats/report.h"
#include "options/options.h"
#include "support/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A wrapper such as mpicc may stand between. */
enum { MAX_GENERATIONS = 3 };

/* Ccache may go by the name of a compiler, and distccd's program is hidden once it is not root. */
static const char *program_of(Arena *arena, int process, int *parent) {
    Text status = text_new(arena);
    file_read(arena_format(arena, "/proc/%d/stat", process), &status);
    const char *open = strchr(text_string(&status), '('), *close = open ? strrchr(open, ')') : NULL;
    if (!close || strlen(close) < strlen(") S 1"))
        return NULL;
    *parent = (int)strtol(close + strlen(") S "), NULL, 10);
    char path[PATH_MAX] = "";
    if (readlink(arena_format(arena, "/proc/%d/exe", process), path, sizeof path - 1) > 0)
        return arena_strdup(arena, basename(path));
    return arena_strndup(arena, open + 1, (size_t)(close - open - 1));
}

Launcher find_launcher(Arena *arena) {
    int process = getppid();
    for (int generation = 0; generation < MAX_GENERATIONS; generation++) {
        const char *program = program_of(arena, process, &process);
        if (!program)
            break;
        if (string_equals(program, "ccache"))
            return LAUNCHER_CCACHE;
        if (string_equals(program, "distcc"))
            return LAUNCHER_DISTCC;
        if (string_equals(program, "distccd"))
            return LAUNCHER_DISTCCD;
    }
    return LAUNCHER_NONE;
}

static bool is_stream(const char *path) {
    return is_one_of(path, "stdout stderr");
}

/* Besides the object and the report. */
static bool writes_other_files(void) {
    const Options *chosen = options();
    return chosen->dumps_early || chosen->dumps_late || chosen->unknown_features_path ||
           (chosen->precision_errors && !is_stream(chosen->precision_errors)) ||
           chosen->precision_float_output || chosen->precision_temp_dir;
}

bool writes_more_than_code(void) {
    return options()->report_level > 0 || writes_other_files();
}

/* distcc */

/* When a server fails, distcc compiles the file again on the user's own machine. */
static _Noreturn void send_back(const char *reason) {
    driver_fail("distcc has to compile this file locally: %s", reason);
}

void prepare_for_distcc(Invocation *invocation) {
    if (invocation->launcher == LAUNCHER_DISTCC && invocation->job.only_preprocesses)
        vec_each (variable, invocation->variables)
            driver_warn("distcc does not pass %s on to other machines; use its flag", variable);
    if (invocation->launcher != LAUNCHER_DISTCCD)
        return;
    vec_each (argument, invocation->arguments)
        if (string_equals(argument, "-march=native"))
            send_back("it is meant for that machine's processor");
    const char *report = options()->report_file;
    bool has_report = options()->report_level > 0;
    if (writes_other_files() ||
        (has_report && (report ? !is_stream(report) : options()->report_format == FORMAT_JSON)))
        send_back("only the object would come back");
    if (has_report && !report)
        set_option(invocation, "weft-report-file", "stderr");
}

/* ccache */

/* By size and time, as ccache knows a compiler. */
static void describe_file(Text *identity, const char *path) {
    struct stat facts;
    if (path && stat(path, &facts) == 0)
        text_printf(identity, "%lld %lld.%ld\n", (long long)facts.st_size,
                    (long long)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *compiler_identity(const Invocation *invocation, const char *compiler) {
    Arena *arena = invocation->arena;
    const Options *chosen = options();
    const char *files[] = {"/proc/self/exe",
                           find_weft_library(arena, "weft-passes.so"),
                           find_weft_library(arena, "weft-front.so"),
                           compiler,
                           getenv("WEFT_ONNXRUNTIME"),
                           chosen->model_path,
                           chosen->predict_profile};
    Text identity = text_new(arena);
    for (unsigned i = 0; i < COUNT_OF(files); i++)
        describe_file(&identity, files[i]);

    StringVec settings = {0};
    vec_each (variable, invocation->variables)
        vec_push(arena, &settings, arena_format(arena, "%s=%s", variable, getenv(variable)));
    for (char **setting = environ; *setting; setting++)
        if (string_after(*setting, "WEFT_"))
            vec_push(arena, &settings, *setting);
    if (settings.count > 0)
        qsort((void *)settings.items, settings.count, sizeof *settings.items, compare_strings);
    vec_each (setting, settings)
        text_printf(&identity, "%s\n", setting);
    return source_fingerprint(arena, text_string(&identity));
}

static bool ccache_asks_for_identity(void) {
    return strstr(getenv("CCACHE_COMPILERCHECK") ?: "", option_named("weft-identity")->flag) &&
           !options()->model_path && !options()->predict_profile;
}

/* Ccache hashes the preprocessor's output, so that ends in a line which names this very Weft. The
 * line names a file that does not exist, which also keeps ccache from skipping the preprocessor
 * next time. If the preprocessor fails, ccache stores nothing and runs the compiler. */
int preprocess_for_ccache(const Invocation *invocation, const char *const *command) {
    if (writes_more_than_code())
        return 1;
    int status = run_command(command, NULL);
    if (status != 0 || ccache_asks_for_identity())
        return status;
    const char *path = invocation->job.output ?: "-";
    FILE *output = string_equals(path, "-") ? stdout : fopen(path, "a");
    if (output)
        fprintf(output, "\n# 1 \"/weft-identity/%s\"\n", compiler_identity(invocation, command[0]));
    if (!output || fclose(output) != 0)
        driver_fail("cannot write '%s': %s", path, strerror(errno));
    return 0;
}
