/* Link-time optimization. Under ThinLTO the vectorizer runs nowhere but in the linker. */
#include "driver/command/command.h"
#include "driver/command/launchers.h"
#include "formats/report.h"

#include <string.h>

static bool is_lld(const char *linker) {
    const char *name = strrchr(linker, '/') ?: linker;
    return strstr(name, "lld");
}

/* Under GCC and Intel's compilers a link needs no flag to finish what compiling began, and CMake
 * and libtool give it none if only a library was built so. */
static bool links_bitcode(const Job *job) {
    vec_each (input, job->inputs)
        if (!job->refuses_lto && holds_bitcode(input))
            return true;
    return false;
}

void guard_link_cache(Invocation *invocation, const char *compiler) {
    Arena *arena = invocation->arena;
    if (!invocation->job.caches_link || !job_links(&invocation->job))
        return;
    Text key = text_new(arena);
    text_append(&key, compiler_identity(invocation, compiler));
    vec_each (option, invocation->plugin_options)
        text_append(&key, option);
    /* Its key covers LLVM's options, and this one does nothing while no IR is printed. */
    const char *option = arena_format(arena, "-Wl,-mllvm,-filter-print-funcs=weft-%s",
                                      source_fingerprint(arena, text_string(&key)));
    vec_push(arena, &invocation->arguments,
             writes_more_than_code() ? "-Wl,--thinlto-cache-dir=" : option);
}

void add_link_plugin(const Invocation *invocation, StringVec *command) {
    Arena *arena = invocation->arena;
    const Job *job = &invocation->job;
    if (!job_links(job))
        return;
    bool uses_lto = job->uses_lto || links_bitcode(job);
    if (job->linker ? !is_lld(job->linker) : !uses_lto) {
        if (uses_lto)
            driver_warn("the linker '%s' cannot load Weft, so link-time optimization is LLVM's "
                        "alone; use -fuse-ld=lld",
                        job->linker);
        return;
    }
    /* An lld that the user chose may be of another LLVM. Only LTO says that it is not. */
    if (!uses_lto && !string_equals(job->linker, "lld"))
        return;
    if (!job->linker)
        vec_push(arena, command, "-fuse-ld=lld");
    vec_push(arena, command, "-Xlinker");
    vec_push(
        arena, command,
        arena_format(arena, "--load-pass-plugin=%s", find_weft_library(arena, "weft-passes.so")));
    /* lld reads its -mllvm options before it loads a plugin. */
    export_options(invocation);
}
