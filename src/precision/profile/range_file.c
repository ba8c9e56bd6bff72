#include "precision/profile/range_file.h"

#include "support/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const range_kind_names[RANGE_KIND_COUNT] = {"variable", "load", "store", "result",
                                                        "tolerance"};

static const char blanks[] = " \t";

static StringVec words_of(Arena *arena, const char *line) {
    StringVec words = {0};
    for (line += strspn(line, blanks); *line && *line != '#'; line += strspn(line, blanks)) {
        size_t length = strcspn(line, blanks);
        vec_push(arena, &words, arena_strndup(arena, line, length));
        line += length;
    }
    return words;
}

static const char *parse_header(Arena *arena, StringVec words) {
    unsigned version;
    if (words.count != 2 || !string_equals(words.items[0], RANGE_FILE_MAGIC) ||
        !string_to_number(words.items[1], 1000000, &version) || version == 0)
        return "this is no range file: it should start with '" RANGE_FILE_MAGIC " 1'";
    if (version > RANGE_FILE_VERSION)
        return arena_format(arena, "this range file has version %u, and needs a newer Weft",
                            version);
    return NULL;
}

/* source CHECKSUM NAME, where the name runs to the end of the line */
static const char *parse_source(Arena *arena, const char *line, StringVec words,
                                RangeSection *section) {
    if (words.count < 3)
        return "expected 'source', then a checksum or '-', then the name of a file";
    for (int word = 0; word < 2; word++) {
        line += strspn(line, blanks);
        line += strcspn(line, blanks);
    }
    line += strspn(line, blanks);
    size_t length = strlen(line);
    while (strchr(blanks, line[length - 1]))
        length--;
    section->name = arena_strndup(arena, line, length);
    section->checksum = string_equals(words.items[1], "-") ? NULL : words.items[1];
    return strchr(section->name, '/') ? "name the source file without its folder" : NULL;
}

static bool is_position(Arena *arena, const char *name) {
    StringVec parts = string_split(arena, name, ':');
    unsigned number;
    return parts.count == 2 && string_to_number(parts.items[0], ~0U / 16, &number) &&
           string_to_number(parts.items[1], ~0U / 16, &number);
}

static const char *parse_tolerance(StringVec words, RangeEntry *entry) {
    char *end = NULL;
    if (words.count == 3) {
        entry->name = words.items[1];
        entry->tolerance = strtod(words.items[2], &end);
    }
    bool is_sound = end && !*end && entry->tolerance > 0 && isfinite(entry->tolerance);
    return is_sound ? NULL : "expected the name of a variable, and an error above zero";
}

static const char *parse_entry(Arena *arena, StringVec words, RangeEntry *entry) {
    while (entry->kind < RANGE_KIND_COUNT &&
           !string_equals(words.items[0], range_kind_names[entry->kind]))
        entry->kind++;
    if (entry->kind == RANGE_KIND_COUNT)
        return arena_format(
            arena, "'%s' is not one of source, variable, load, store, result and tolerance",
            string_printable(arena, words.items[0]));
    if (entry->kind == RANGE_TOLERANCE)
        return parse_tolerance(words, entry);
    if (words.count != 4 && words.count != 5)
        return "expected a name, the least and the greatest value, and perhaps a least magnitude";
    entry->name = words.items[1];
    if (entry->kind != RANGE_VARIABLE && !is_position(arena, entry->name))
        return arena_format(arena, "expected LINE:COLUMN, not '%s'",
                            string_printable(arena, entry->name));
    double *numbers[] = {&entry->lo, &entry->hi, &entry->least};
    for (unsigned i = 2; i < words.count; i++) {
        char *end;
        *numbers[i - 2] = strtod(words.items[i], &end);
        if (*end || isnan(*numbers[i - 2]))
            return arena_format(arena, "'%s' is not a number",
                                string_printable(arena, words.items[i]));
    }
    if (entry->lo > entry->hi)
        return "the range is reversed: its least value comes first";
    if (entry->least < 0 || entry->least > fmax(-entry->lo, entry->hi))
        return "the least magnitude is outside the range";
    return NULL;
}

static const char *parse_line(Arena *arena, RangeFile *file, const char *line, StringVec words) {
    if (string_equals(words.items[0], "source")) {
        RangeSection *section = NEW(arena, RangeSection);
        section->line = file->error_line;
        vec_push(arena, &file->sections, section);
        return parse_source(arena, line, words, section);
    }
    RangeEntry entry = {.line = file->error_line};
    const char *error = parse_entry(arena, words, &entry);
    if (error || file->sections.count == 0)
        return error ?: "a 'source' line must come first, to say which file this is in";
    RangeSection *section = vec_last(file->sections);
    vec_push(arena, &section->entries, entry);
    return NULL;
}

RangeFile range_file_parse(Arena *arena, const char *text, size_t length) {
    if (strlen(text) != length)
        return (RangeFile){.error = "this is no range file: it is not text in UTF-8",
                           .error_line = 1};
    RangeFile file = {0};
    StringVec lines = string_lines(arena, skip_byte_order_mark(text));
    bool has_header = false;
    vec_each (line, lines) {
        StringVec words = words_of(arena, line);
        if (words.count == 0)
            continue;
        file.error_line = line_index + 1;
        file.error =
            has_header ? parse_line(arena, &file, line, words) : parse_header(arena, words);
        has_header = true;
        if (file.error)
            return file;
    }
    if (!has_header)
        return (RangeFile){.error = "this range file is empty", .error_line = 1};
    return file;
}
