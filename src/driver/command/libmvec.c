/* Vector code may call glibc's libmvec, which the user has not asked for. So the driver tells the
 * vectorizer whether it is there, and sees that it is linked. */
#include "driver/command/command.h"
#include "options/options.h"
#include "support/file.h"

/* The C library's headers, if flags name others than this system's. */
static const char *named_header_folder(Arena *arena, const Job *job) {
    StringVec folders = {0};
    vec_each (folder, job->include_folders)
        vec_push(arena, &folders, folder);
    vec_each (folder, job->system_folders)
        ADD_WORDS(arena, &folders, folder, arena_format(arena, "%s/usr/include", folder),
                  arena_format(arena, "%s/include", folder));
    vec_each (folder, folders)
        if (is_regular_file(arena_format(arena, "%s/features.h", folder)) &&
            is_regular_file(arena_format(arena, "%s/math.h", folder)))
            return folder;
    return NULL;
}

/* A triple that ends in -gnu proves nothing: musl-clang changes only the folders. */
void find_glibc_release(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const char *folder = named_header_folder(arena, &invocation->job);
    Text header = text_new(arena);
    if (!folder || !file_read(arena_format(arena, "%s/features.h", folder), &header))
        return;
    unsigned release = NOT_GLIBC;
    StringVec lines = string_lines(arena, text_string(&header));
    vec_each (line, lines) {
        StringVec words = split_words(arena, line);
        unsigned number;
        if (words.count == 3 && string_equals(words.items[0], "#define") &&
            string_equals(words.items[1], "__GLIBC_MINOR__") &&
            string_to_number(words.items[2], option_named("weft-glibc")->maximum, &number))
            release = number;
    }
    set_option(invocation, "weft-glibc", arena_format(arena, "%u", release));
}

static bool has_libmvec(const Invocation *invocation, const char *compiler) {
    StringVec flags = invocation->job.target_flags;
#if defined __GLIBC__ && defined __x86_64__
    if (flags.count == 0 && options()->glibc_release == 0)
        return true;
#endif
    return options()->glibc_release != NOT_GLIBC &&
           ask_compiler(invocation->arena, compiler, flags, "-print-file-name=libmvec.so")[0] ==
               '/';
}

/* -lm brings libmvec only for the objects before it. A shared library can do without -lm, since its
 * host has libm. In C++ and Fortran the compiler itself ends the command with -lm. */
void link_libmvec(const Invocation *invocation, StringVec *command) {
    const Job *job = &invocation->job;
    const Language *language = driver_language();
    bool may_lack_it = job->links_math ? !job->ends_in_math : job->is_shared;
    if (may_lack_it && job_links(job) && !job->picks_own_libraries && !invocation->is_closed &&
        !language->mode && !language->is_fortran && has_libmvec(invocation, command->items[0]))
        ADD_WORDS(invocation->arena, command, "--start-no-unused-arguments",
                  "-Wl,--push-state,--as-needed,-lmvec,--pop-state", "--end-no-unused-arguments");
}
