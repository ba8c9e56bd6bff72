#include "formats/remarks.h"

#include "formats/remark_examples.h"

#include <string.h>

const char *const phase_names[PHASE_COUNT] = {"cg",  "ipo", "loop",     "openmp",
                                              "pgo", "vec", "precision"};

const RemarkInfo remark_table[REMARK_COUNT] = {
#define REMARK(id, number, level, phase, kind, text, explanation, example)                         \
    {number, level, PHASE_##phase, REMARK_IS_##kind, text, explanation, example},
#include "formats/remarks.def"
#undef REMARK
};

const RemarkInfo *remark_numbered(unsigned number) {
    for (unsigned i = 0; i < REMARK_COUNT; i++)
        if (remark_table[i].number == number)
            return &remark_table[i];
    return NULL;
}

const char *remark_next_conversion(const char *format, size_t *length) {
    const char *start = strchr(format, '%');
    if (!start)
        return NULL;
    *length = 1 + strspn(start + 1, "0123456789.+l");
    *length += start[*length] != '\0';
    return start;
}

const char *remark_fill(Arena *arena, const char *format, StringVec arguments) {
    Text text = text_new(arena);
    unsigned used = 0;
    size_t length;
    for (const char *at; (at = remark_next_conversion(format, &length)); format = at + length) {
        text_append_bytes(&text, format, (size_t)(at - format));
        if (at[1] == '%')
            text_append(&text, "%");
        else
            text_append(&text, used < arguments.count ? arguments.items[used++] : "...");
    }
    text_append(&text, format);
    return text_string(&text);
}

const char *remark_outline(Arena *arena, const RemarkInfo *info) {
    return remark_fill(arena, info->text, (StringVec){0});
}
