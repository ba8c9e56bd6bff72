/* The `weft` program: everything that is not compiling. */
#pragma once

#include "support/vec.h"

/* As with diff and grep, 1 is left for a command's own verdict. */
enum { EXIT_TROUBLE = 2 };

typedef struct {
    const char *name;
    const char *summary; /* one line, for `weft --help` */
    const char *usage;   /* for `weft NAME --help` */
    /* Takes the words after the command's name, and returns the exit status. */
    int (*run)(Arena *arena, StringVec arguments);
} Command;

extern const Command train_command;
extern const Command explain_command;
extern const Command report_command;
extern const Command profile_command;

/* Prints one line and exits with EXIT_TROUBLE. */
__attribute__((format(printf, 1, 2))) _Noreturn void cli_fail(const char *format, ...);
void cli_check(const char *problem); /* fails unless it is null */

/* The value of `--NAME=VALUE` or `--NAME VALUE` at `*index`; null if another word is there. */
const char *cli_value(StringVec words, unsigned *index, const char *name);
