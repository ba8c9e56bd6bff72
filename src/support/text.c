#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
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

bool is_one_of(const char *word, const char *list) {
    while (*word && *list) {
        size_t length = strcspn(list, " *");
        bool is_prefix = list[length] == '*';
        if (strncmp(word, list, length) == 0 && (is_prefix || !word[length]))
            return true;
        list += length + strspn(list + length, " *");
    }
    return false;
}

bool string_to_number(const char *string, unsigned most, unsigned *number) {
    char *end;
    unsigned long long value = strtoull(string, &end, 10);
    if (!isdigit((unsigned char)*string) || *end || value > most)
        return false;
    *number = (unsigned)value;
    return true;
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

/* The length of the UTF-8 character that starts here, or 0 if none does. */
static size_t character_length(const unsigned char *at) {
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (at[0] < 0x80)
        return 1;
    size_t length = at[0] >= 0xF8   ? 0
                    : at[0] >= 0xF0 ? 4
                    : at[0] >= 0xE0 ? 3
                    : at[0] >= 0xC0 ? 2
                                    : 0;
    unsigned code = at[0] & (0x7F >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

const char *string_as_utf8(Arena *arena, const char *string) {
    Text copy = text_new(arena);
    const char *copied = string;
    for (const char *at = string; *at;) {
        size_t length = character_length((const unsigned char *)at);
        if (length == 0) {
            unsigned char byte = (unsigned char)*at;
            text_append_bytes(&copy, copied, (size_t)(at - copied));
            text_printf(&copy, "%c%c", 0xC0 | byte >> 6, 0x80 | (byte & 0x3F));
            copied = at + 1;
        }
        at += length ?: 1;
    }
    if (copied == string)
        return string;
    text_append(&copy, copied);
    return text_string(&copy);
}

void text_append_printable(Text *text, const char *string) {
    for (const char *at = string; *at; at++) {
        if (((unsigned char)*at < ' ' && *at != '\t') || *at == 0x7F)
            text_printf(text, "\\x%02x", (unsigned)*at);
        else
            text_append_bytes(text, at, 1);
    }
}

const char *string_printable(Arena *arena, const char *string) {
    Text printable = text_new(arena);
    text_append_printable(&printable, string);
    return text_string(&printable);
}

StringVec string_lines(Arena *arena, const char *string) {
    StringVec lines = {0};
    for (char *at = arena_strdup(arena, string); *at;) {
        char *end = at + strcspn(at, "\r\n");
        vec_push(arena, &lines, at);
        at = end + (end[0] == '\r' && end[1] == '\n') + (end[0] != '\0');
        *end = '\0';
    }
    return lines;
}
