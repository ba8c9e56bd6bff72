/* Read and write @file arguments by GNU's rules, as clang does. */
#include "driver/core/driver.h"
#include "support/file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

StringVec split_words(Arena *arena, const char *text) {
    StringVec words = {0};
    for (const char *at = text; *at;) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        Text word = text_new(arena);
        at = read_word(at, &word);
        vec_push(arena, &words, text_string(&word));
    }
    return words;
}

static bool read_nested(Arena *arena, const char *path, StringVec *words, unsigned depth) {
    Text contents = text_new(arena);
    if (depth > MAX_NESTING || !file_read(path, &contents))
        return false;
    StringVec own = split_words(arena, skip_byte_order_mark(text_string(&contents)));
    vec_each (word, own) {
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

/* The driver becomes clang, so nothing would be left to remove a file that has a name. */
const char *write_response_file(Arena *arena, const char *const *words) {
    Text text = text_new(arena);
    for (; *words; words++) {
        text_append(&text, "\"");
        for (const char *at = *words; *at; at++) {
            text_append(&text, *at == '"' || *at == '\\' ? "\\" : "");
            text_append_bytes(&text, at, 1);
        }
        text_append(&text, "\"\n");
    }
    int file = memfd_create("weft-arguments", 0);
    if (file < 0 || write(file, text_string(&text), text.length) != (ssize_t)text.length)
        driver_fail("cannot write a response file: %s", strerror(errno));
    return arena_format(arena, "/proc/self/fd/%d", file);
}
