/* Link-time optimization. Under ThinLTO the vectorizer runs nowhere but in the linker. */
#include "driver/driver.h"
#include "options/options.h"

#include <stdlib.h>
#include <string.h>

static bool is_lld(const char *linker) {
    const char *name = strrchr(linker, '/') ?: linker;
    return strstr(name, "lld");
}

static bool uses_lld(const Job *job) {
    return job->linker ? is_lld(job->linker) : job->uses_lto;
}

/* lld reads its -mllvm options before it loads a plugin, so Weft's go through the environment. */
static void export_options(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    vec_each (option, invocation->plugin_options) {
        const char *equals = strchr(option, '=');
        const char *name = arena_strndup(arena, option + 1, (size_t)(equals - option - 1));
        setenv(option_link_variable(arena, name), equals + 1, 1);
    }
}

void add_link_plugin(const Invocation *invocation, StringVec *command) {
    Arena *arena = invocation->arena;
    const Job *job = &invocation->job;
    if (!job_links(job))
        return;
    if (!uses_lld(job)) {
        if (job->uses_lto)
            driver_warn("the linker '%s' cannot load Weft, so link-time optimization is LLVM's "
                        "alone; use -fuse-ld=lld",
                        job->linker);
        return;
    }
    /* An lld that the user chose may be of another LLVM. Only LTO says that it is not. */
    if (!job->uses_lto && !string_equals(job->linker, "lld"))
        return;
    if (!job->linker)
        vec_push(arena, command, "-fuse-ld=lld");
    vec_push(arena, command, "-Xlinker");
    vec_push(
        arena, command,
        arena_format(arena, "--load-pass-plugin=%s", find_weft_library(arena, "weft-passes.so")));
    export_options(invocation);
}
