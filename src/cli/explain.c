/* `weft explain`: the remark table, for people. */
#include "cli/cli.h"
#include "formats/remarks.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 88 };

static void print_wrapped(const char *text) {
    while (strlen(text) > PAGE_WIDTH) {
        const char *space = memrchr(text, ' ', PAGE_WIDTH + 1);
        if (!space)
            break;
        printf("%.*s\n", (int)(space - text), text);
        text = space + 1;
    }
    puts(text);
}

static void print_indented(const char *text) {
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("    %.*s\n", length, text);
        text += length + (text[length] == '\n');
    }
}

static void explain(Arena *arena, const RemarkInfo *info) {
    printf("remark #%u: %s\n", info->number, remark_outline(arena, info));
    if (info->kind == REMARK_IS_ORIGIN)
        puts("An origin: it stands in angle brackets under LOOP BEGIN, at every level.\n");
    else
        printf("Phase %s, from -qopt-report=%u.\n\n", phase_names[info->phase], info->level);
    print_wrapped(info->explanation);
    puts("\nExample:\n");
    print_indented(info->example);
}

static const RemarkInfo *remark_named(const char *word) {
    unsigned number;
    bool is_number = string_to_number(word + (word[0] == '#'), UINT_MAX, &number);
    const RemarkInfo *info = is_number ? remark_numbered(number) : NULL;
    if (!info)
        cli_fail("there is no remark '%s'; `weft explain` lists them", word);
    return info;
}

static int run_explain(Arena *arena, StringVec arguments) {
    for (unsigned i = 0; arguments.count == 0 && i < REMARK_COUNT; i++)
        printf("%5u  %-9s %s\n", remark_table[i].number, phase_names[remark_table[i].phase],
               remark_outline(arena, &remark_table[i]));
    vec_each (word, arguments) {
        if (word_index > 0)
            putchar('\n');
        explain(arena, remark_named(word));
    }
    return 0;
}

const Command explain_command = {
    .name = "explain",
    .summary = "say what a remark of the optimization report means",
    .usage = "usage: weft explain [NUMBER...]\n\n"
             "Explains each remark, with an example. With no number, lists them all.\n",
    .run = run_explain,
};
