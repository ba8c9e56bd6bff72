#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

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

const char *string_as_utf8(Arena *arena, const char *string) {
    Text copy = text_new(arena);
    for (const uint8_t *at = (const uint8_t *)string, *end = at + strlen(string); at < end;) {
        ucs4_t character;
        uint8_t bytes[4];
        at += u8_mbtouc(&character, at, (size_t)(end - at));
        text_append_bytes(&copy, (char *)bytes, (size_t)u8_uctomb(bytes, character, sizeof bytes));
    }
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
