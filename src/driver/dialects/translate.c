#include "driver/dialects/translate.h"

#include <ctype.h>
#include <string.h>

/* The text that a spelling's * or # stands for, or null if the word matches none. */
static const char *match(const char *spellings, const char *word) {
    for (const char *at = spellings; *at; at += strspn(at, "*# ")) {
        size_t length = strcspn(at, "*# ");
        const char *rest = strncmp(at, word, length) == 0 ? word + length : NULL;
        at += length;
        if (rest && (*at == '#' ? isdigit((unsigned char)*rest) : *at == '*' || !*rest))
            return rest;
    }
    return NULL;
}

static const Translation *row_for(const Dialect *dialect, const char *word) {
    for (const Translation *row = dialect->rows; row < dialect->rows + dialect->count; row++)
        if (match(row->theirs, word))
            return row;
    return NULL;
}

bool translate_by(Arena *arena, const Dialect *dialect, const char *word, StringVec *words) {
    const Translation *row = row_for(dialect, word);
    if (!row)
        return false;
    if (row->ours == IGNORED)
        driver_warn("Weft has no equivalent of %s '%s', and ignores it", dialect->owner, word);
    else if (row->ours[0] == '!')
        driver_fail("cannot honour %s '%s': %s", dialect->owner, word, row->ours + 1);
    StringVec pieces = string_split(arena, row->ours, ' ');
    vec_each (ours, pieces) {
        int length = (int)strcspn(ours, "%");
        const char *rest = ours[length] ? match(row->theirs, word) : "";
        if (*ours)
            vec_push(arena, words, arena_format(arena, "%.*s%s", length, ours, rest));
    }
    return true;
}

bool translate_flag(Arena *arena, const char *flag, StringVec *words) {
    if ((driver_language()->is_fortran && translate_by(arena, &ifx_dialect, flag, words)) ||
        translate_by(arena, &intel_dialect, flag, words) ||
        translate_intel_target(arena, flag, words) ||
        translate_by(arena, &gcc_dialect, flag, words))
        return true;
    if (string_after(flag, "-fp-model"))
        driver_fail("invalid value in '%s': expected fast, precise, strict, consistent, source, "
                    "double, extended or except",
                    flag);
    vec_push(arena, words, flag);
    return false;
}

const char *with_dashes(Arena *arena, const char *flag) {
    char *dashed = arena_strdup(arena, flag);
    for (char *at = dashed; *at && *at != '='; at++)
        *at = *at == '_' ? '-' : *at;
    bool is_intels = !string_equals(dashed, flag) &&
                     (intel_value_use(dashed) != VALUE_NONE || row_for(&intel_dialect, dashed) ||
                      (driver_language()->is_fortran && row_for(&ifx_dialect, dashed)));
    return is_intels ? dashed : flag;
}
