/* Where reports go, and how many compilers write to one file without losing each other's work. */
#include "formats/report.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* In a shared text file, this line starts each unit: the heading, the source, the arrow, the
 * output.
 */
#define UNIT_HEADING "Optimization report of "
#define UNIT_ARROW " -> "

const char *report_path_in_folder_of(Arena *arena, const char *output, const char *name,
                                     ReportFormat format) {
    /* `-o /dev/null` means that no object is wanted. The report then goes where the user is. */
    int folder = string_after(output, "/dev/") && !string_after(output, "/dev/shm/")
                     ? 0
                     : (int)(basename(output) - output);
    name = basename(name);
    const char *dot = strrchr(name, '.');
    int stem = dot && dot != name ? (int)(dot - name) : (int)strlen(name);
    return arena_format(arena, "%.*s%.*s.optrpt%s", folder, output, stem, name,
                        format == FORMAT_JSON ? ".json" : "");
}

static void append_unit(Text *out, ReportFormat format, ReportUnit *unit) {
    if (format == FORMAT_JSON) {
        report_append_json(out, (ReportUnitVec){&unit, 1, 1});
        return;
    }
    vec_each (function, unit->functions) {
        if (format == FORMAT_VS)
            report_append_lines(out, function);
        else
            report_append_function(out, function, FUNCTION_HEADING);
    }
}

/* One edit of a shared file: drop what was written for `output`, then add `unit`. */
typedef struct {
    Arena *arena;
    ReportFormat format;
    const char *output;
    ReportUnit *unit; /* if there is one, only units of the same source and stage are dropped */
} Edit;

static int compare_units(const void *a, const void *b) {
    const ReportUnit *first = *(ReportUnit *const *)a, *second = *(ReportUnit *const *)b;
    return strcmp(first->source, second->source)
               ?: strcmp(first->output, second->output) ?: (int)first->stage - (int)second->stage;
}

static void edit_json(const Edit *edit, const Text *old, Text *new) {
    ReportUnitVec found = {0}, kept = {0};
    if (report_parse_json(edit->arena, old, &found))
        found.count = 0; /* like any output file, one that holds something else is replaced */
    vec_each (unit, found)
        if (edit->unit ? compare_units(&unit, &edit->unit) != 0
                       : !string_equals(unit->output, edit->output))
            vec_push(edit->arena, &kept, unit);
    if (edit->unit)
        vec_push(edit->arena, &kept, edit->unit);
    if (kept.count == 0)
        return;
    qsort((void *)kept.items, kept.count, sizeof *kept.items, compare_units);
    report_append_json(new, kept);
}

static StringVec split_sections(Arena *arena, const char *text) {
    StringVec sections = {0};
    while (string_after(text, UNIT_HEADING)) {
        const char *next = strstr(text, "\n" UNIT_HEADING);
        size_t length = next ? (size_t)(next + 1 - text) : strlen(text);
        vec_push(arena, &sections, arena_strndup(arena, text, length));
        text += length;
    }
    return sections;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void edit_text(const Edit *edit, const Text *old, Text *new) {
    static const char *const stages[STAGE_COUNT] = {"", ", before the link", ", at the link"};
    Text heading = text_new(edit->arena);
    if (edit->unit) {
        text_append(&heading, UNIT_HEADING);
        text_append_printable(&heading, edit->unit->source);
        text_append(&heading, stages[edit->unit->stage]);
    }
    text_append(&heading, UNIT_ARROW);
    text_append_printable(&heading, edit->output);
    text_append(&heading, "\n");

    StringVec kept = {0};
    StringVec sections = split_sections(edit->arena, text_string(old));
    vec_each (section, sections)
        if (!memmem(section, strcspn(section, "\n") + 1, heading.bytes, heading.length))
            vec_push(edit->arena, &kept, section);
    if (edit->unit) {
        text_append(&heading, "\n");
        append_unit(&heading, edit->format, edit->unit);
        vec_push(edit->arena, &kept, text_string(&heading));
    }
    if (kept.count > 0)
        qsort((void *)kept.items, kept.count, sizeof *kept.items, compare_strings);
    vec_each (section, kept)
        text_append(new, section);
}

/* Writers queue on the file's folder, since the file itself is replaced by each of them. */
static bool edit_shared(const Edit *edit, const char *path) {
    const char *folder = arena_format(edit->arena, "%.*s.", (int)(basename(path) - path), path);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;

    Text old = text_new(edit->arena), new = text_new(edit->arena);
    if (is_regular_file(path))
        file_read(path, &old);
    (edit->format == FORMAT_JSON ? edit_json : edit_text)(edit, &old, &new);
    bool is_done = new.length > 0 ? file_replace(path, new.bytes, new.length)
                                  : old.length == 0 || unlink(path) == 0;
    int cause = errno;
    if (lock >= 0)
        close(lock);
    errno = cause;
    return is_done;
}

static FILE *stream_named(const char *path) {
    if (string_equals(path, "stdout") || string_equals(path, "/dev/stdout"))
        return stdout;
    return string_equals(path, "stderr") || string_equals(path, "/dev/stderr") ? stderr : NULL;
}

bool report_file_write(Arena *arena, const char *path, ReportFormat format, ReportUnit *unit,
                       bool is_shared) {
    FILE *stream = stream_named(path);
    if (is_shared && !stream)
        return edit_shared(&(Edit){arena, format, unit->output, unit}, path);
    Text text = text_new(arena);
    append_unit(&text, format, unit);
    return stream ? stream_write_whole(stream, &text) : file_replace(path, text.bytes, text.length);
}

bool report_file_forget(Arena *arena, const char *path, ReportFormat format, const char *output) {
    if (stream_named(path) || !is_regular_file(path))
        return true;
    return edit_shared(&(Edit){arena, format, output, NULL}, path);
}
