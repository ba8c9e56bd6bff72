/* Make up for what released versions of Meson and libtool do not know about LLVM 22. */
#include "driver/flags/flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Meson 1.0 finds no OpenMP at all if the compiler names a version after 5.0. */
static void answer_meson_with_known_openmp(Invocation *invocation) {
    const Job *job = &invocation->job;
    if (job->only_preprocesses && job->inputs.count == 1 &&
        strstr(job->inputs.items[0], "/meson-private/") && has_argument(invocation, "-fopenmp") &&
        !driver_language()->is_fortran)
        vec_push(invocation->arena, &invocation->added_flags, "-fopenmp-version=50");
}

static bool has_library(const Invocation *invocation, const char *name) {
    Arena *arena = invocation->arena;
    StringVec folders = string_split(arena, getenv("LIBRARY_PATH"), ':');
    ADD_WORDS(arena, &folders, "/usr/local/lib", "/usr/lib");
    vec_each (folder, invocation->job.library_folders)
        vec_push(arena, &folders, folder);
    vec_each (folder, folders)
        if (access(arena_format(arena, "%s/lib%s.so", folder, name), F_OK) == 0 ||
            access(arena_format(arena, "%s/lib%s.a", folder, name), F_OK) == 0)
            return true;
    return false;
}

/* Meson 1.0 links Fortran with the run time of the older compiler that was called flang. */
static void replace_old_flang_libraries(Invocation *invocation) {
    if (!has_argument(invocation, "-lpgmath") || has_library(invocation, "pgmath"))
        return;
    vec_each (argument, invocation->arguments) {
        if (string_equals(argument, "-lflang"))
            invocation->arguments.items[argument_index] = "-lflang_rt.runtime";
        else if (string_equals(argument, "-lpgmath"))
            invocation->arguments.items[argument_index] = "-lm";
    }
}

/* Libtool puts the objects for a shared library into .libs, and has no flag to ask flang for them.
 */
static void give_libtool_shared_code(Invocation *invocation) {
    const char *output = invocation->job.output ?: "";
    if (driver_language()->is_fortran && invocation->job.skips_link &&
        (string_after(output, ".libs/") || strstr(output, "/.libs/")))
        vec_push(invocation->arena, &invocation->added_flags, "-fPIC");
}

void accommodate_build_tools(Invocation *invocation) {
    answer_meson_with_known_openmp(invocation);
    replace_old_flang_libraries(invocation);
    give_libtool_shared_code(invocation);
}
