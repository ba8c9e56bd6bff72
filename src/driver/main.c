#include "driver/command/command.h"
#include "driver/command/launchers.h"
#include "driver/flags/flags.h"
#include "driver/steps/steps.h"
#include "options/options.h"

#include <stdio.h>
#include <stdlib.h>

/* Clang's text comes first, because build systems identify a compiler by its first line. */
static int describe(const Invocation *invocation, StringVec command) {
    int status = run_command(command.items, NULL);
    Text text = text_new(invocation->arena);
    if (invocation->wants_help) {
        text_append(&text, "\n");
        options_append_help(&text);
    } else {
        text_append(&text, "Weft version " WEFT_VERSION "\n");
    }
    fputs(text_string(&text), stdout);
    return status;
}

static int run(Invocation *invocation, const char *compiler) {
    if (options()->prints_identity)
        return puts(compiler_identity(invocation, compiler)) < 0;
    Launcher launcher = find_launcher(&invocation->job);
    prepare_for_distcc(invocation, launcher);
    int status;
    if ((options()->precision_tuning || options()->precision_check ||
         options()->precision_compare || options()->precision_profile_generate ||
         options()->precision_profile_use) &&
        run_precision_job(invocation, compiler, &status))
        return status;
    guard_link_cache(invocation, compiler);
    write_fortran_dependencies(invocation);
    if (run_fortran_simd_job(invocation, compiler, &status))
        return status;
    StringVec command = compiler_command(invocation, compiler);
    if (invocation->wants_help || invocation->wants_version)
        return describe(invocation, command);
    if (launcher == LAUNCHER_CCACHE)
        return preprocess_for_ccache(invocation, command.items);
    become(invocation->arena, command.items);
}

int main(int count, char **words) {
    Arena *arena = arena_new();
    StringVec arguments = {0};
    add_words(arena, &arguments, (const char *const *)words + 1);
    serve_other_tools(arena, arguments);
    const char *compiler = find_compiler(arena);
#ifdef WEFT_CHECKED
    /* Clang is not built with ASan, so the run time that the plugins need has to come first. */
    setenv("LD_PRELOAD", WEFT_ASAN_RUNTIME, 1);
    setenv("ASAN_OPTIONS", "detect_leaks=0:alloc_dealloc_mismatch=0", 0);
#endif

    /* An internal mode must be the first argument, and takes none of the driver's flags. */
    if (count > 1 && (string_after(words[1], "-cc1") || string_equals(words[1], "-fc1"))) {
        words[0] = (char *)compiler;
        become(arena, (const char *const *)words);
    }

    Invocation invocation = parse_invocation(arena, compiler, arguments);
    int status = run(&invocation, compiler);
    arena_free(arena);
    return status;
}
