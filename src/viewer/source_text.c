/* Find the source that a report was made from. Lines of any other version would mislead. */
#include "support/file.h"
#include "viewer/project.h"

#include <string.h>

static bool read_same(Arena *arena, const SourceView *file, const char *path, StringVec *lines) {
    Text contents = text_new(arena);
    if (!is_regular_file(path) || !file_read(path, &contents))
        return false;
    const char *text = text_string(&contents);
    if (!string_equals(source_fingerprint(arena, text), file->identity.fingerprint))
        return false;
    *lines = string_lines(arena, skip_byte_order_mark(text));
    return true;
}

SourceText source_text(Arena *arena, const SourceView *file, const char *root) {
    const char *path = file->identity.path;
    SourceText text = {0};
    if (!file->identity.fingerprint) {
        text.notice = "could not be read when the report was made";
        return text;
    }
    if (read_same(arena, file, path, &text.lines))
        return text;

    /* A tree that was moved as a whole keeps some tail of each path. */
    for (const char *tail = path; tail; tail = strchr(tail + 1, '/')) {
        const char *moved =
            arena_format(arena, "%s%s%s", root ?: ".", *tail == '/' ? "" : "/", tail);
        if (read_same(arena, file, moved, &text.lines)) {
            text.notice = arena_format(arena, "has moved to %s", moved);
            return text;
        }
    }
    text.notice = is_regular_file(path)
                      ? "has changed since the report was made; compile it again"
                      : "has moved or was deleted; --source-root says where to look";
    return text;
}
