/* The command that runs clang or flang with Weft's plugins. */
#include "driver/command/command.h"

static void add_passes(const Invocation *invocation, const char *passes, StringVec *command) {
    Arena *arena = invocation->arena;
    vec_push(arena, command, arena_format(arena, "-fpass-plugin=%s", passes));
    vec_each (flag, invocation->added_flags)
        vec_push(arena, command, flag);
    add_link_plugin(invocation, command);
}

static void add_to_clang(const Invocation *invocation, const char *passes, StringVec *command) {
    Arena *arena = invocation->arena;
    const char *front = find_weft_library(arena, "weft-front.so");
    /* Loading the passes as a front-end plugin too registers their options in time for -mllvm. */
    ADD_WORDS(arena, command, "--start-no-unused-arguments",
              arena_format(arena, "-fplugin=%s", front),
              arena_format(arena, "-fplugin=%s", passes));
    /* A bare -mllvm would reach the assembler too, which loads no plugin. */
    vec_each (option, invocation->plugin_options)
        ADD_WORDS(arena, command, "-Xclang", "-mllvm", "-Xclang", option);
    add_passes(invocation, passes, command);
    vec_push(arena, command, "--end-no-unused-arguments");
}

static void add_to_flang(const Invocation *invocation, const char *passes, StringVec *command) {
    Arena *arena = invocation->arena;
    /* Flang cannot be told to keep quiet about flags that it has no use for. */
    if (!invocation->job.has_code)
        return;
    /* -mllvm needs -load, which Autoconf sees under -v and takes for a library called `oad`. */
    export_options(invocation);
    if (has_argument(invocation, "-mllvm"))
        ADD_WORDS(arena, command, "-Xflang", "-load", "-Xflang", passes);
    /* For omp_lib.h. Passed so, the folder comes after the user's. */
    ADD_WORDS(arena, command, "-Xflang",
              arena_format(arena, "-I%s", find_weft_library(arena, "fortran")));
    /* Flang would call on an assembler of its own that it does not have. */
    if (has_argument(invocation, "-save-temps") || has_argument(invocation, "--save-temps"))
        vec_push(arena, command, "-fno-integrated-as");
    /* A format for optimization records, with no file for them, makes flang track lines and do
     * nothing else. Directives need lines as much as the report does. */
    if (!has_argument(invocation, "-fsave-optimization-record"))
        ADD_WORDS(arena, command, "-Xflang", "-opt-record-format", "-Xflang", "yaml");
    add_passes(invocation, passes, command);
}

StringVec compiler_command(const Invocation *invocation, const char *compiler) {
    Arena *arena = invocation->arena;
    const Language *language = driver_language();
    const char *passes = find_weft_library(arena, "weft-passes.so");
    StringVec command = {0};
    ADD_WORDS(arena, &command, compiler, language->mode);
    if (language->is_fortran)
        add_to_flang(invocation, passes, &command);
    else
        add_to_clang(invocation, passes, &command);
    vec_each (argument, invocation->arguments)
        vec_push(arena, &command, argument);
    link_libmvec(invocation, &command);
    vec_push(arena, &command, NULL);
    return command;
}
