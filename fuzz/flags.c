/* The whole driver, up to the point where it would run a program.
 *
 * The input has a word on each line: variables as NAME=VALUE, the program's name, its arguments.
 * Each form feed starts the contents of the next of `files`. */
#include "driver/core/driver.h"
#include "fuzz.h"
#include "options/options.h"

#include <errno.h>
#include <jansson.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const files[] = {"1",         "2",          "3.f90",  "4.a",
                                    "clang.cfg", "features.h", "math.h", "default.profraw"};

/* As if the system allowed no longer command. */
enum { MAX_WORDS = 40 };

static Arena *run_arena;
static jmp_buf run_end;
typedef VEC(int) Descriptors;
static Descriptors open_files;
static StringVec long_command;

/* CMakeLists.txt renames the driver's main, and its calls that would outlast one run. */
int driver_main(int count, char **words);

Arena *driver_arena_new(void) {
    return run_arena;
}

void driver_arena_free(Arena *arena) {
    (void)arena;
}

int driver_setenv(const char *name, const char *value, int replaces) {
    return getenv(name) && !replaces ? 0 : putenv(arena_format(run_arena, "%s=%s", name, value));
}

int driver_memfd_create(const char *name, unsigned flags) {
    vec_push(run_arena, &open_files, memfd_create(name, flags));
    return vec_last(open_files);
}

int driver_chdir(const char *path) {
    return access(path, X_OK);
}

_Noreturn void driver_exit(int status) {
    assert(status == 0 || status == 1);
    longjmp(run_end, 1);
}

/* The plugins rely on the driver to have checked what it hands them. */
static void check_command(char *const *command) {
    Text copy = text_new(run_arena); /* has ASan look at each word */
    for (; *command; command++)
        text_append(&copy, *command);
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
        const char *value = getenv(option_link_variable(run_arena, option->name));
        assert(!value || !option_set(run_arena, option, value));
    }
}

/* A command that was too long comes back as a response file, which must hold the same words. */
static bool is_too_long(char *const *command) {
    StringVec words = {0};
    if (long_command.count > 0) {
        assert(read_response_file(run_arena, command[1] + 1, &words));
        for (unsigned i = 1; i < long_command.count && long_command.items[i][0] != '@'; i++)
            assert(i <= words.count && string_equals(words.items[i - 1], long_command.items[i]));
        long_command = (StringVec){0};
        return false;
    }
    add_words(run_arena, &words, (const char *const *)command);
    if (words.count > MAX_WORDS)
        long_command = words;
    return words.count > MAX_WORDS;
}

int driver_execv(const char *path, char *const *command) {
    assert(*path);
    check_command(command);
    if (!is_too_long(command))
        driver_exit(0);
    errno = E2BIG;
    return -1;
}

int driver_posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const *command,
                       char *const *variables) {
    (void)actions, (void)attributes, (void)variables;
    assert(*path);
    check_command(command);
    *child = 0;
    return is_too_long(command) ? E2BIG : 0;
}

pid_t driver_waitpid(pid_t child, int *status, int flags) {
    (void)flags;
    *status = 0;
    return child;
}

/* The driver may fail while it holds some JSON. */
static void *allocate_json(size_t size) {
    return NEW_ARRAY(run_arena, max_align_t, size / sizeof(max_align_t) + 1);
}

static void keep_json(void *memory) {
    (void)memory;
}

static bool is_variable(const char *word) {
    return strchr(word, '=') && !string_after(word, "WEFT_LINK_") &&
           (string_after(word, "WEFT_") || strstr(word, "MLPGO_"));
}

static void run_driver(StringVec words) {
    unsigned first = 0;
    for (; is_variable(words.items[first] ?: ""); first++)
        putenv((char *)words.items[first]);
    if (!words.items[first])
        return;
    program_invocation_short_name = (char *)words.items[first];
    if (setjmp(run_end) == 0)
        driver_main((int)(words.count - 1 - first), (char **)words.items + first);
}

void fuzz(Arena *arena, const Text *input) {
    /* The driver replaces the files that flags name, so no path may leave the scratch folder. */
    char *text = arena_strdup(arena, text_string(input));
    for (char *slash = text; (slash = strchr(slash, '/'));)
        *slash = '_';
    StringVec parts = string_split(arena, text, '\f');
    for (unsigned i = 1; i < parts.count && i <= COUNT_OF(files); i++)
        scratch_file(files[i - 1], parts.items[i], strlen(parts.items[i]));
    StringVec words = string_lines(arena, parts.count > 0 ? parts.items[0] : "");
    vec_push(arena, &words, NULL);

    char **variables = environ, *name = program_invocation_short_name;
    char *few_variables[] = {"TMPDIR=.", NULL};
    environ = few_variables;
    run_arena = arena;
    json_set_alloc_funcs(allocate_json, keep_json);
    *(Options *)options() = *default_options();
    run_driver(words);
    while (open_files.count > 0)
        close(vec_pop(&open_files));
    open_files = (Descriptors){0};
    long_command = (StringVec){0};
    environ = variables;
    program_invocation_short_name = name;
}
