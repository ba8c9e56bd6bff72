#include "driver/translate.h"

#include <string.h>

/* The text that a spelling's * stands for, or null if the word matches none. */
static const char *match(const char *spellings, const char *word) {
    for (const char *at = spellings; *at; at += strspn(at, "* ")) {
        size_t length = strcspn(at, "* ");
        if (strncmp(at, word, length) == 0 && (at[length] == '*' || !word[length]))
            return word + length;
        at += length;
    }
    return NULL;
}

bool translate_by(Arena *arena, const Dialect *dialect, const char *word, StringVec *words) {
    for (const Translation *row = dialect->rows; row < dialect->rows + dialect->count; row++) {
        const char *rest = match(row->theirs, word);
        if (!rest)
            continue;
        if (row->ours == IGNORED)
            driver_warn("Weft has no equivalent of %s '%s', and ignores it", dialect->owner, word);
        StringVec pieces = string_split(arena, row->ours, ' ');
        vec_each (ours, pieces) {
            int length = (int)strcspn(ours, "%");
            vec_push(arena, words,
                     arena_format(arena, "%.*s%s", length, ours, ours[length] ? rest : ""));
        }
        return true;
    }
    return false;
}

bool translate_flag(Arena *arena, const char *flag, StringVec *words) {
    bool is_fortran = driver_language()->is_fortran;
    StringVec common = {0};
    bool has_changed = (is_fortran && translate_ifx_flag(arena, flag, &common)) ||
                       translate_intel_flag(arena, flag, &common) ||
                       translate_gcc_flag(arena, flag, &common);
    if (!has_changed)
        vec_push(arena, &common, flag);
    vec_each (word, common) {
        if (is_fortran && translate_for_flang(arena, word, words))
            has_changed = true;
        else
            vec_push(arena, words, word);
    }
    return has_changed;
}
