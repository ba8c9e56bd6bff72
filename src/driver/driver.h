/* The compiler drivers. They translate Weft's flags, add the plugins, and become clang. */
#pragma once

#include "support/text.h"
#include "support/vec.h"

/* The command line, split into what is clang's and what is Weft's. */
typedef struct {
    Arena *arena;
    StringVec arguments;      /* for clang, in the user's order */
    StringVec plugin_options; /* each as -NAME=VALUE, to follow -mllvm */
    bool wants_help, wants_version;
} Invocation;

/* Prints one line and exits with status 1. */
__attribute__((format(printf, 1, 2))) _Noreturn void driver_fail(const char *format, ...);

Invocation parse_invocation(Arena *arena, int count, char **words);

/* The words of a response file, with those that it names expanded; false if it cannot be read. */
bool read_response_file(Arena *arena, const char *path, StringVec *words);

/* The clang that the plugins were built for. */
const char *find_clang(Arena *arena);

/* A file in Weft's library folder, which is found relative to this program. */
const char *find_weft_library(Arena *arena, const char *file);

/* Runs a null-terminated command and returns its exit status. Its standard output is appended to
 * `output`, unless that is null. */
int run_command(const char *const *command, Text *output);
