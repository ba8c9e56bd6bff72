/* Tell whether ccache or distcc runs this command, and whether they would lose some of its output.
 */
#include "driver/command/launchers.h"
#include "options/options.h"
#include "support/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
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

bool is_stream(const char *path) {
    return is_one_of(path, "stdout stderr");
}

bool writes_other_files(void) {
    const Options *chosen = options();
    return chosen->dumps_early || chosen->dumps_late || chosen->unknown_features_path ||
           (chosen->precision_errors && !is_stream(chosen->precision_errors)) ||
           chosen->precision_float_output || chosen->precision_temp_dir;
}

bool writes_more_than_code(void) {
    return options()->report_level > 0 || writes_other_files();
}
