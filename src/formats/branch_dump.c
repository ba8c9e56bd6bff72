/* Writing dumps. Compilers that share one take turns under a lock on the file. */
#include "formats/branch_dump.h"

#include "formats/json.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define JSON_END "\n]\n"

/* One list of columns writes the CSV header, CSV rows and JSON objects alike. */
typedef enum { AS_HEADER, AS_CSV, AS_JSON } Style;
typedef struct {
    Text *out;
    Style style;
    unsigned columns;
} Line;

/* Returns whether a value is to follow. */
static bool start_column(Line *line, const char *name) {
    if (line->columns++ > 0)
        text_append(line->out, ",");
    if (line->style != AS_CSV)
        text_printf(line->out, line->style == AS_JSON ? "\"%s\":" : "%s", name);
    return line->style != AS_HEADER;
}

static void put_number(Line *line, const char *name, int64_t number) {
    if (start_column(line, name))
        text_printf(line->out, "%" PRId64, number);
}

static void put_chance(Line *line, const char *name, double chance) {
    if (!start_column(line, name))
        return;
    if (chance >= 0)
        text_printf(line->out, "%.6g", chance);
    else if (line->style == AS_JSON)
        text_append(line->out, "null");
}

static void put_text(Line *line, const char *name, const char *string) {
    if (!start_column(line, name))
        return;
    if (line->style == AS_JSON) {
        text_append_json(line->out, json_from_text(string), JSON_ENCODE_ANY);
        return;
    }
    const char *quote = strpbrk(string, ",\"") ? "\"" : "";
    text_append(line->out, quote);
    for (const char *at = string_printable(line->out->arena, string); *at; at++)
        text_append_bytes(line->out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    text_append(line->out, quote);
}

static void put_row(Text *out, Style style, DumpLayout layout, DumpRow row) {
    Line line = {out, style, 0};
    text_append(out, style == AS_JSON ? "{" : "");
    put_number(&line, "feature_version", FEATURE_VERSION);
    put_text(&line, "profile", row.profile);
    put_text(&line, "module", row.module);
    put_text(&line, "function", row.function);
    put_number(&line, "branch", row.branch);
    if (layout.has_places) {
        put_text(&line, "file", row.file);
        put_number(&line, "line", row.line);
        put_number(&line, "column", row.column);
    }
    put_number(&line, "count", (int64_t)row.count);
    put_chance(&line, "probability", row.measured);
    put_chance(&line, "llvm_probability", row.llvm);
    if (layout.has_predictions)
        put_chance(&line, "predicted_probability", row.predicted);
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        put_number(&line, feature_name(i), (int64_t)feature_values(&row.features)[i]);
    /* A word comes last, since a number that was cut short would still be a number. */
    put_text(&line, "stage", row.is_late ? "late" : "early");
    text_append(out, style == AS_JSON ? "}" : "\n");
}

static bool holds_at(int file, off_t offset, const char *expected, Arena *arena) {
    size_t length = strlen(expected);
    char *found = arena_alloc(arena, length + 1, 1);
    return offset >= 0 && pread(file, found, length, offset) >= 0 && string_equals(found, expected);
}

static bool write_all(int file, const char *bytes, size_t length) {
    for (ssize_t done; length > 0; bytes += done, length -= (size_t)done)
        if ((done = write(file, bytes, length)) < 0)
            return false;
    return true;
}

/* A dump is `opening`, rows, and `closing`. Returns null or a cause. */
static const char *append_locked(Arena *arena, int file, DumpLayout layout, const Text *rows) {
    struct stat status;
    if (flock(file, LOCK_EX) != 0 || fstat(file, &status) != 0)
        return strerror(errno);
    off_t size = S_ISREG(status.st_mode) ? status.st_size : 0;

    Text opening = text_new(arena);
    if (layout.is_json)
        text_append(&opening, "[\n");
    else
        put_row(&opening, AS_HEADER, layout, (DumpRow){0});
    const char *closing = layout.is_json ? JSON_END : "";
    off_t end = size > 0 ? size - (off_t)strlen(closing) : 0;

    if (size > 0) {
        const char *start =
            arena_format(arena, layout.is_json ? "%s{\"feature_version\":%d," : "%s%d,",
                         text_string(&opening), FEATURE_VERSION);
        if (!holds_at(file, 0, start, arena))
            return "it holds something else, or another format, set of columns or feature "
                   "version; remove it or name another file";
        if (!holds_at(file, layout.is_json ? end : end - 1, layout.is_json ? closing : "\n", arena))
            return "it is truncated; remove it and build again";
        lseek(file, end, SEEK_SET);
    }
    const char *before = size == 0 ? text_string(&opening) : layout.is_json ? ",\n" : "";
    const char *addition = arena_format(arena, "%s%s%s", before, text_string(rows), closing);
    if (write_all(file, addition, strlen(addition)))
        return NULL;

    const char *cause = strerror(errno);
    if (ftruncate(file, end) == 0 && size > 0 && lseek(file, end, SEEK_SET) == end)
        write_all(file, closing, strlen(closing));
    return cause;
}

const char *dump_append(Arena *arena, const char *path, DumpLayout layout, DumpRows rows) {
    Text text = text_new(arena);
    vec_each (row, rows) {
        text_append(&text, layout.is_json && row_index > 0 ? ",\n" : "");
        put_row(&text, layout.is_json ? AS_JSON : AS_CSV, layout, row);
    }
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    const char *cause = file < 0 ? strerror(errno) : NULL;
    if (!cause && rows.count > 0)
        cause = append_locked(arena, file, layout, &text);
    if (file >= 0 && close(file) != 0 && !cause)
        cause = strerror(errno);
    return cause ? arena_format(arena, "cannot append to the dump '%s': %s", path, cause) : NULL;
}
