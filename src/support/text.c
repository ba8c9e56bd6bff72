#include "support/text.h"

#include <stdio.h>
#include <string.h>

/* Returns where `extra` more bytes and a terminator fit. */
static char *reserve(Text *text, size_t extra) {
    if (text->length + extra >= text->capacity) {
        text->capacity = 2 * (text->length + extra) + 32;
        char *larger = NEW_ARRAY(text->arena, char, text->capacity);
        text->bytes = text->length ? memcpy(larger, text->bytes, text->length) : larger;
    }
    return text->bytes + text->length;
}

void text_append_bytes(Text *text, const char *bytes, size_t length) {
    if (length == 0)
        return;
    memcpy(reserve(text, length), bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(reserve(text, length), length + 1, format, arguments);
    va_end(arguments);
    text->length += length;
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

bool string_equals(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

const char *string_after(const char *string, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

StringVec string_split(Arena *arena, const char *string, char separator) {
    StringVec pieces = {0};
    for (const char *at = string && *string ? string : NULL; at;) {
        const char *end = strchrnul(at, separator);
        vec_push(arena, &pieces, arena_strndup(arena, at, (size_t)(end - at)));
        at = *end ? end + 1 : NULL;
    }
    return pieces;
}
