#include "cli/cli.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {
    &report_command,
    &profile_command,
    &explain_command,
    &train_command,
};

static void print_usage(FILE *out) {
    fputs("usage: weft COMMAND [ARGUMENT...]\n\n", out);
    for (unsigned i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`weft COMMAND --help` says more. To compile, use weftcc.\n", out);
}

static bool asks_for_help(const char *word) {
    return string_equals(word, "--help") || string_equals(word, "-h");
}

static int run(const Command *command, int count, char **words) {
    /* The words after `--` are not for Weft. */
    for (int i = 0; i < count && !string_equals(words[i], "--"); i++)
        if (asks_for_help(words[i]))
            return fputs(command->usage, stdout) < 0;

    Arena *arena = arena_new();
    StringVec arguments = {0};
    for (int i = 0; i < count; i++)
        vec_push(arena, &arguments, words[i]);
    int status = command->run(arena, arguments);
    arena_free(arena);
    if (fflush(stdout) != 0 || ferror(stdout))
        cli_fail("cannot write the output: %s", strerror(errno));
    return status;
}

int main(int count, char **words) {
    if (count < 2) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    if (asks_for_help(words[1]) || string_equals(words[1], "help")) {
        print_usage(stdout);
        return 0;
    }
    if (string_equals(words[1], "--version")) {
        puts("Weft version " WEFT_VERSION);
        return 0;
    }
    for (unsigned i = 0; i < COUNT_OF(commands); i++)
        if (string_equals(words[1], commands[i]->name))
            return run(commands[i], count - 2, words + 2);
    cli_fail("unknown command '%s'; `weft --help` lists them", words[1]);
}
