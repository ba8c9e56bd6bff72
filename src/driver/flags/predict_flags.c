/* What the flags and variables of branch prediction imply, for the passes and for clang. */
#include "driver/flags/flags.h"
#include "options/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

void take_option_variables(Invocation *invocation) {
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
        const char *value = option->variable ? getenv(option->variable) : NULL;
        if (!value || !*value)
            continue;
        vec_push(invocation->arena, &invocation->variables, option->variable);
        if (option->kind == OPTION_SWITCH) {
            bool is_off = string_equals(value, "0") || strcasecmp(value, "false") == 0 ||
                          strcasecmp(value, "off") == 0 || strcasecmp(value, "no") == 0;
            value = is_off ? "false" : "true";
        }
        set_option(invocation, option->name, value);
    }
}

/* Returns a path that holds in any folder, since it may travel in bitcode to the linker. */
static const char *readable_file(Arena *arena, const char *what, const char *path) {
    char *absolute = realpath(path, NULL);
    if (!absolute || access(path, R_OK) != 0)
        driver_fail("cannot read the %s '%s': %s", what, path, strerror(errno));
    const char *copy = arena_strdup(arena, absolute);
    free(absolute);
    return copy;
}

/* As with clang, a folder stands for the default.profdata in it. */
static const char *profile_file(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        path = arena_format(arena, "%s/default.profdata", path);
    readable_file(arena, "profile", path);
    return path;
}

static void add_clang_flag(Invocation *invocation, const char *flag) {
    vec_push(invocation->arena, &invocation->added_flags, flag);
}

void finish_predict_flags(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const Job *job = &invocation->job;
    const Options *chosen = options();
    if (!job->has_code)
        return;

    bool is_late = chosen->dumps_late || chosen->late_profile;
    if (chosen->dump_path && chosen->late_profile)
        set_option(invocation, "weft-dump-late", "true");
    if (chosen->dump_path && !is_late)
        set_option(invocation, "weft-dump-early", "true");
    bool dumps = chosen->dumps_early || chosen->dumps_late;

    if (chosen->predict_profile && job->collects_profile)
        driver_fail("cannot use the profile '%s' while collecting one with -fprofile-generate",
                    chosen->predict_profile);
    if (chosen->predict_profile && job->profile &&
        !string_equals(chosen->predict_profile, job->profile))
        driver_fail("two profiles are named, '%s' and '%s'; keep one", chosen->predict_profile,
                    job->profile);
    const char *profile = chosen->predict_profile ?: dumps ? job->profile : NULL;
    if (profile)
        set_option(invocation, "weft-profile", profile_file(arena, profile));
    if (profile && !job->profile)
        add_clang_flag(invocation, arena_format(arena, "-fprofile-use=%s", profile));
    if (chosen->late_profile)
        set_option(invocation, "weft-late-profile", profile_file(arena, chosen->late_profile));
    if (chosen->predict &&
        (profile || job->profile || job->collects_profile || job->has_other_profile))
        set_option(invocation, "weft-has-real-profile", "true");

    if (chosen->model_path && (chosen->predict || (dumps && chosen->dump_has_predictions)))
        set_option(invocation, "weft-model", readable_file(arena, "model", chosen->model_path));
    /* Asking for any remark, even of no pass, makes clang track lines without writing them. */
    if (dumps && chosen->dump_has_places)
        add_clang_flag(invocation, "-Rpass-analysis=^$");
}
