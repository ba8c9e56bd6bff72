/* A growing string in an arena, and small questions about strings. */
#pragma once

#include "support/vec.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

static inline Text text_new(Arena *arena) {
    Text text = {arena, NULL, 0, 0};
    return text;
}

void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append(Text *text, const char *string);
__attribute__((format(printf, 2, 3))) void text_printf(Text *text, const char *format, ...);

/* Null-terminated, and valid until the next append. */
const char *text_string(const Text *text);

bool string_equals(const char *a, const char *b);

/* What follows `prefix` in `string`, or null if it does not start so. */
const char *string_after(const char *string, const char *prefix);

/* Spaces divide the list. An entry that ends in * matches any word that starts so. */
bool is_one_of(const char *word, const char *list);

/* Whether the whole string is a decimal number from 0 to `most`, with no sign or blank. */
bool string_to_number(const char *string, unsigned most, unsigned *number);

/* The pieces between separators, empty ones too. A null or empty string has none. */
StringVec string_split(Arena *arena, const char *string, char separator);

/* A copy, with U+FFFD for whatever is not UTF-8. */
const char *string_as_utf8(Arena *arena, const char *string);

/* Appends users' text so that it stays on its line and cannot steer a terminal: control characters
 * become escapes such as \x1b. */
void text_append_printable(Text *text, const char *string);
const char *string_printable(Arena *arena, const char *string);

/* The lines of a file, without their ends, which may be LF, CRLF or CR. */
StringVec string_lines(Arena *arena, const char *string);
