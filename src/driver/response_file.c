/* Read @file arguments by GNU's rules, as clang does. */
#include "driver/driver.h"
#include "support/file.h"

#include <ctype.h>

/* Deeper than this, the files name each other in a circle, which clang then reports. */
enum { MAX_NESTING = 32 };

static const char *read_word(const char *at, Text *word) {
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1])
            text_append_bytes(word, ++at, 1);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            text_append_bytes(word, at, 1);
    }
    return at;
}

static bool read_nested(Arena *arena, const char *path, StringVec *words, unsigned depth) {
    Text contents = text_new(arena);
    if (depth > MAX_NESTING || !file_read(path, &contents))
        return false;

    for (const char *at = skip_byte_order_mark(text_string(&contents)); *at;) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        Text text = text_new(arena);
        at = read_word(at, &text);
        const char *word = text_string(&text);
        if (word[0] != '@' || !is_regular_file(word + 1))
            vec_push(arena, words, word);
        else if (!read_nested(arena, word + 1, words, depth + 1))
            return false;
    }
    return true;
}

bool read_response_file(Arena *arena, const char *path, StringVec *words) {
    return read_nested(arena, path, words, 0);
}
