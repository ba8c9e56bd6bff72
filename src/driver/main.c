#include "driver/driver.h"
#include "options/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void say(const char *severity, const char *format, va_list arguments) {
    fprintf(stderr, "%s: %s: ", program_invocation_short_name, severity);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void driver_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("error", format, arguments);
    va_end(arguments);
    exit(1);
}

void driver_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("warning", format, arguments);
    va_end(arguments);
}

static void add_plugins(const Invocation *invocation, StringVec *command) {
    Arena *arena = invocation->arena;
    const char *passes = find_weft_library(arena, "weft-passes.so");
    const char *front = find_weft_library(arena, "weft-front.so");

    vec_push(arena, command, "--start-no-unused-arguments");
    vec_push(arena, command, arena_format(arena, "-fplugin=%s", front));
    /* Loading the passes as a front-end plugin too registers their options in time for -mllvm. */
    vec_push(arena, command, arena_format(arena, "-fplugin=%s", passes));
    vec_push(arena, command, arena_format(arena, "-fpass-plugin=%s", passes));
    vec_each (option, invocation->plugin_options) {
        /* A bare -mllvm would reach the assembler too, which loads no plugin. */
        const char *words[] = {"-Xclang", "-mllvm", "-Xclang", option};
        for (unsigned i = 0; i < COUNT_OF(words); i++)
            vec_push(arena, command, words[i]);
    }
    vec_each (flag, invocation->added_flags)
        vec_push(arena, command, flag);
    add_link_plugin(invocation, command);
    vec_push(arena, command, "--end-no-unused-arguments");
}

StringVec clang_command(const Invocation *invocation, const char *clang) {
    StringVec command = {0};
    vec_push(invocation->arena, &command, clang);
    if (strstr(program_invocation_short_name, "++"))
        vec_push(invocation->arena, &command, "--driver-mode=g++");
    add_plugins(invocation, &command);
    vec_each (argument, invocation->arguments)
        vec_push(invocation->arena, &command, argument);
    vec_push(invocation->arena, &command, NULL);
    return command;
}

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

static _Noreturn void become(const char *const *command) {
    execv(command[0], (char *const *)command);
    driver_fail("cannot run '%s': %s", command[0], strerror(errno));
}

int main(int count, char **words) {
    Arena *arena = arena_new();
    const char *clang = find_clang(arena);
#ifdef WEFT_CHECKED
    /* Clang is not built with ASan, so the run time that the plugins need has to come first. */
    setenv("LD_PRELOAD", WEFT_ASAN_RUNTIME, 1);
    setenv("ASAN_OPTIONS", "detect_leaks=0:alloc_dealloc_mismatch=0", 0);
#endif

    /* Clang's internal modes must be its first argument, and take none of the driver's flags. */
    if (count > 1 && string_after(words[1], "-cc1")) {
        words[0] = (char *)clang;
        become((const char *const *)words);
    }

    Invocation invocation = parse_invocation(arena, count - 1, words + 1);
    int status;
    if ((options()->precision_tuning || options()->precision_check) &&
        run_precision_job(&invocation, clang, &status)) {
        arena_free(arena);
        return status;
    }
    StringVec command = clang_command(&invocation, clang);
    if (!invocation.wants_help && !invocation.wants_version)
        become(command.items);
    status = describe(&invocation, command);
    arena_free(arena);
    return status;
}
