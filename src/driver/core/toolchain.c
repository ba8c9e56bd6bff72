/* Find clang and Weft's own files, and run programs. */
#include "driver/core/driver.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The same command, for when the system finds it too long. LLVM's programs all read such files. */
static char *const *shortened(Arena *arena, const char *const *command) {
    StringVec words = {0};
    ADD_WORDS(arena, &words, command[0],
              arena_format(arena, "@%s", write_response_file(arena, command + 1)));
    vec_push(arena, &words, NULL);
    return (char *const *)words.items;
}

void become(Arena *arena, const char *const *command) {
    execv(command[0], (char *const *)command);
    if (errno == E2BIG)
        execv(command[0], shortened(arena, command));
    driver_fail("cannot run '%s': %s", command[0], strerror(errno));
}

int run_command(const char *const *command, Text *output) {
    int ends[2];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output) {
        if (pipe2(ends, O_CLOEXEC) != 0)
            driver_fail("cannot run '%s': %s", command[0], strerror(errno));
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    }
    pid_t child;
    int problem = posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ);
    if (problem == E2BIG) {
        Arena *arena = arena_new();
        problem =
            posix_spawn(&child, command[0], &actions, NULL, shortened(arena, command), environ);
        arena_free(arena);
    }
    posix_spawn_file_actions_destroy(&actions);
    if (problem)
        driver_fail("cannot run '%s': %s", command[0], strerror(problem));

    if (output) {
        close(ends[1]);
        char buffer[4096];
        for (ssize_t length; (length = read(ends[0], buffer, sizeof buffer)) > 0;)
            text_append_bytes(output, buffer, (size_t)length);
        close(ends[0]);
    }
    int status;
    if (waitpid(child, &status, 0) < 0)
        return 1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *ask_compiler(Arena *arena, const char *compiler, StringVec flags,
                         const char *question) {
    StringVec command = {0};
    ADD_WORDS(arena, &command, compiler, question);
    vec_each (flag, flags)
        vec_push(arena, &command, flag);
    vec_push(arena, &command, NULL);
    Text output = text_new(arena);
    run_command(command.items, &output);
    return arena_strndup(arena, text_string(&output), strcspn(text_string(&output), "\n"));
}

/* Folders on the PATH may hold these under a compiler's name. A cache behind the driver would lose
 * reports, and the driver itself would never end. */
static bool is_stand_in(const char *path) {
    char real[PATH_MAX];
    return is_same_file(path, "/proc/self/exe") ||
           (realpath(path, real) && is_one_of(basename(real), "ccache distcc icecc"));
}

const char *search_path(Arena *arena, const char *program) {
    if (strchr(program, '/'))
        return access(program, X_OK) == 0 ? program : NULL;
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        const char *path = arena_format(arena, "%.*s/%s", length, folder, program);
        if (length > 0 && access(path, X_OK) == 0 && !is_stand_in(path))
            return path;
        folder += length + (folder[length] == ':');
    }
    return NULL;
}

static _Noreturn void fail_with_advice(const char *problem) {
    const Language *language = driver_language();
    driver_fail("%s: install %s-" WEFT_LLVM_MAJOR ", or name it in %s", problem, language->compiler,
                language->variable);
}

static void check_version(Arena *arena, const char *compiler) {
    const char *version = ask_compiler(arena, compiler, (StringVec){0}, "-dumpversion");
    if (!string_after(version, WEFT_LLVM_MAJOR "."))
        fail_with_advice(arena_format(arena, "'%s' is version '%s', not %s " WEFT_LLVM_MAJOR,
                                      compiler, version, driver_language()->compiler));
}

const char *find_compiler(Arena *arena) {
    const Language *language = driver_language();
    const char *built_against = arena_format(arena, WEFT_LLVM_BIN "/%s", language->compiler);
    const char *chosen = getenv(language->variable);
    bool is_chosen = chosen && *chosen;
    const char *wanted =
        is_chosen ? chosen : arena_format(arena, "%s-" WEFT_LLVM_MAJOR, language->compiler);

    const char *compiler = search_path(arena, wanted);
    if (!compiler && !is_chosen)
        compiler = search_path(arena, built_against);
    if (!compiler)
        fail_with_advice(arena_format(arena, "cannot find '%s'", wanted));
    /* Asking costs as much as compiling a small file, so the usual case skips it. */
    if (!is_same_file(compiler, built_against))
        check_version(arena, compiler);
    return compiler;
}

const char *find_weft_library(Arena *arena, const char *file) {
    char prefix[PATH_MAX];
    if (!realpath("/proc/self/exe", prefix))
        driver_fail("cannot tell where this program is: %s", strerror(errno));
    for (int level = 0; level < 2 && strrchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';

    const char *path = arena_format(arena, "%s/lib/weft/%s", prefix, file);
    if (access(path, R_OK) != 0)
        driver_fail("cannot read '%s': %s; reinstall Weft", path, strerror(errno));
    return path;
}
