#include "options/skipped_passes.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *help; /* null if the pass is required */
} Row;

static const Row rows[] = {
#define REQUIRED(symbol, name) {name, NULL},
#define OPTIONAL(symbol, name, help) {name, help},
#define ELSEWHERE(name, help) {name, help},
#include "options/passes.def"
};

bool is_skipped(const Options *options, const char *pass) {
    for (const char *at = options->skipped_passes; at; at = strchr(at, ',')) {
        at += *at == ',';
        const char *rest = string_after(at, pass);
        if (rest && (!*rest || *rest == ','))
            return true;
    }
    return false;
}

static const Row *row_named(const char *name) {
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (string_equals(row->name, name))
            return row;
    return NULL;
}

const char *objection_to_skipping(Arena *arena, const char *names) {
    StringVec list = string_split(arena, names, ',');
    vec_each (name, list) {
        const Row *row = row_named(name);
        if (!row)
            return arena_format(arena, "there is no pass '%s'", name);
        if (!row->help)
            return arena_format(arena, "the pass '%s' is required", name);
    }
    return list.count > 0 ? NULL : "no pass is named";
}

void append_optional_passes(Text *help) {
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->help)
            text_printf(help, "%-18s%s\n", row->name, row->help);
}
