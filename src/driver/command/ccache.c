/* Ccache knows a compiler by one file's size and time. Weft is several files, and reads variables.
 */
#include "driver/command/launchers.h"
#include "driver/dialects/translate.h"
#include "formats/report.h"
#include "options/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void describe_file(Text *identity, const char *path) {
    struct stat facts;
    if (path && stat(path, &facts) == 0)
        text_printf(identity, "%lld %lld.%ld\n", (long long)facts.st_size,
                    (long long)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *compiler_identity(const Invocation *invocation, const char *compiler) {
    Arena *arena = invocation->arena;
    const Options *chosen = options();
    const char *files[] = {"/proc/self/exe",
                           find_weft_library(arena, "weft-passes.so"),
                           find_weft_library(arena, "weft-front.so"),
                           compiler,
                           getenv("WEFT_ONNXRUNTIME"),
                           chosen->model_path,
                           chosen->predict_profile,
                           chosen->precision_profile_use,
                           invocation->job.profile};
    Text identity = text_new(arena);
    for (unsigned i = 0; i < COUNT_OF(files); i++)
        describe_file(&identity, files[i]);
    vec_each (flag, invocation->added_flags)
        text_printf(&identity, "%s\n", flag);

    StringVec settings = {0};
    vec_each (variable, invocation->variables)
        vec_push(arena, &settings, arena_format(arena, "%s=%s", variable, getenv(variable)));
    for (char **setting = environ; *setting; setting++)
        if (string_after(*setting, "WEFT_"))
            vec_push(arena, &settings, *setting);
    if (settings.count > 0)
        qsort((void *)settings.items, settings.count, sizeof *settings.items, compare_strings);
    vec_each (setting, settings)
        text_printf(&identity, "%s\n", setting);
    return source_fingerprint(arena, text_string(&identity));
}

static bool ccache_asks_for_identity(const Invocation *invocation) {
    return strstr(getenv("CCACHE_COMPILERCHECK") ?: "", option_named("weft-identity")->flag) &&
           !options()->model_path && !options()->predict_profile &&
           !options()->precision_profile_use && !uses_intel_profile(invocation);
}

/* Ccache hashes the preprocessor's output, so that ends in a line which names this very Weft. The
 * line names a file that does not exist, which also keeps ccache from skipping the preprocessor
 * next time. If the preprocessor fails, ccache stores nothing and runs the compiler. */
int preprocess_for_ccache(const Invocation *invocation, const char *const *command) {
    if (writes_more_than_code())
        return 1;
    int status = run_command(command, NULL);
    if (status != 0 || ccache_asks_for_identity(invocation))
        return status;
    const char *path = invocation->job.output ?: "-";
    FILE *output = string_equals(path, "-") ? stdout : fopen(path, "a");
    if (output)
        fprintf(output, "\n# 1 \"/weft-identity/%s\"\n", compiler_identity(invocation, command[0]));
    if (!output || fclose(output) != 0)
        driver_fail("cannot write '%s': %s", path, strerror(errno));
    return 0;
}
