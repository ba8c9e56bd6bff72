/* Refuse a command that would write over one of the user's own files. */
#include "driver/command/command.h"
#include "driver/command/launchers.h"
#include "options/options.h"
#include "support/file.h"

/* Devices, such as /dev/null, may be both read and written. */
static bool is_among(const char *path, StringVec files) {
    if (!is_regular_file(path))
        return false;
    vec_each (file, files)
        if (is_same_file(path, file))
            return true;
    return false;
}

static const char *path_in(const OptionInfo *option, FileUse use) {
    if (option->file_use != use)
        return NULL;
    const char *path = *(const char *const *)((const char *)options() + option->offset);
    return path && !is_stream(path) ? path : NULL;
}

static StringVec files_read(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    StringVec files = {0};
    vec_each (input, invocation->job.inputs)
        vec_push(arena, &files, input);
    vec_each (input, invocation->job.other_inputs)
        vec_push(arena, &files, input);
    ADD_WORDS(arena, &files, invocation->job.profile);
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++)
        ADD_WORDS(arena, &files, path_in(option, FILE_READ));
    return files;
}

/* Which headers a command reads is not known here, so every source counts as an input. */
static void check_output(const Job *job, StringVec inputs, const char *path) {
    if (!path)
        return;
    if (is_among(path, inputs))
        driver_fail("will not write to '%s': it is an input of this command", path);
    if (is_source_file(path))
        driver_fail("will not write to '%s': it is a source file", path);
    bool is_output = job->output && (string_equals(path, job->output) ||
                                     (is_regular_file(path) && is_same_file(path, job->output)));
    if (is_output && !string_after(path, "/dev/") && !string_equals(path, "-"))
        driver_fail("will not write to '%s': -o names it too", path);
}

void check_outputs(const Invocation *invocation) {
    const Job *job = &invocation->job;
    StringVec inputs = files_read(invocation);
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++)
        check_output(job, inputs, path_in(option, FILE_WRITTEN));
    check_output(job, inputs, invocation->dependencies.path);
    /* Objects and IR may be rewritten in place, as by `-r a.o b.o -o a.o`. */
    if (job->output && is_source_file(job->output) && is_among(job->output, inputs))
        driver_fail("will not write to '%s': it is an input of this command", job->output);
}
