#include "cli/cli.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>

void cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("weft: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void cli_check(const char *problem) {
    if (problem)
        cli_fail("%s", problem);
}

const char *cli_value(StringVec words, unsigned *index, const char *name) {
    const char *rest = string_after(words.items[*index], name);
    if (!rest || (*rest && *rest != '='))
        return NULL;
    const char *value = *rest ? rest + 1 : *index + 1 < words.count ? words.items[++*index] : "";
    if (!*value)
        cli_fail("'%s' needs a value", name);
    return value;
}
