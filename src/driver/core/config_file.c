/* Find and read clang's configuration files by its rules. Their flags come before all others. */
#include "driver/core/driver.h"
#include "support/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    StringVec folders; /* where a bare name is looked for */
    Configuration found;
} Reader;

static const char *folder_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_strndup(arena, path, (size_t)(slash - path)) : ".";
}

static const char *search(const Reader *reader, const char *name) {
    vec_each (folder, reader->folders) {
        const char *path = arena_format(reader->arena, "%s/%s", folder, name);
        if (is_regular_file(path))
            return path;
    }
    return NULL;
}

/* A line may be a comment, or go on in the next after a backslash. */
static const char *without_comments(Arena *arena, const char *contents) {
    Text text = text_new(arena);
    StringVec lines = string_lines(arena, skip_byte_order_mark(contents));
    bool goes_on = false;
    vec_each (line, lines) {
        if (!goes_on && line[strspn(line, " \t")] == '#')
            continue;
        size_t length = strlen(line), backslashes = 0;
        while (backslashes < length && line[length - 1 - backslashes] == '\\')
            backslashes++;
        goes_on = backslashes % 2;
        text_append_bytes(&text, line, length - goes_on);
        text_append(&text, goes_on ? "" : "\n");
    }
    return text_string(&text);
}

static const char *with_folder(Arena *arena, const char *word, const char *folder) {
    Text text = text_new(arena);
    for (const char *mark; (mark = strstr(word, "<CFGDIR>")); word = mark + strlen("<CFGDIR>"))
        text_printf(&text, "%.*s%s", (int)(mark - word), word, folder);
    text_append(&text, word);
    return text_string(&text);
}

static bool read_file(Reader *reader, const char *path, unsigned depth) {
    Arena *arena = reader->arena;
    Text contents = text_new(arena);
    if (!path || depth > MAX_NESTING || !is_regular_file(path) || !file_read(path, &contents))
        return false;
    vec_push(arena, &reader->found.files, path);
    const char *folder = folder_of(arena, path);
    StringVec words = split_words(arena, without_comments(arena, text_string(&contents)));
    vec_each (written, words) {
        const char *word = with_folder(arena, written, folder);
        const char *other = string_after(word, "@") ?: string_after(word, "--config=");
        if (!other) {
            vec_push(arena, &reader->found.words, word);
            continue;
        }
        if (word[0] != '@' && !strchr(other, '/'))
            other = search(reader, other);
        else if (other[0] != '/')
            other = arena_format(arena, "%s/%s", folder, other);
        if (!read_file(reader, other, depth + 1))
            return false;
    }
    return true;
}

static bool has_any_file(const Reader *reader) {
    vec_each (folder, reader->folders)
        if (files_matching(reader->arena, folder, "*.cfg").count > 0)
            return true;
    return false;
}

/* A file for the target and the language together; or else one for each. */
static StringVec default_files(const Reader *reader, const char *triple) {
    Arena *arena = reader->arena;
    const Language *language = driver_language();
    const char *names[] = {language->mode ? "clang++" : language->compiler, language->compiler};
    const char *for_both = NULL, *for_language = NULL;
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        for_both = for_both ?: search(reader, arena_format(arena, "%s-%s.cfg", triple, names[i]));
        for_language = for_language ?: search(reader, arena_format(arena, "%s.cfg", names[i]));
    }
    StringVec files = {0};
    ADD_WORDS(arena, &files, for_both ?: for_language);
    if (!for_both)
        ADD_WORDS(arena, &files, search(reader, arena_format(arena, "%s.cfg", triple)));
    return files;
}

Configuration read_configuration(Arena *arena, const char *compiler, StringVec words) {
    StringVec named = {0}, target_flags = {0};
    const char *user_folder = NULL, *system_folder = NULL;
    bool uses_defaults = !*(getenv("CLANG_NO_DEFAULT_CONFIG") ?: "");
    for (unsigned i = 0; i < words.count && !string_equals(words.items[i], "--"); i++) {
        const char *word = words.items[i];
        const char *value =
            i + 1 < words.count && flag_takes_next_word(word) ? words.items[++i] : NULL;
        ADD_WORDS(arena, &named,
                  string_equals(word, "--config") ? value : string_after(word, "--config="));
        user_folder = string_after(word, "--config-user-dir=") ?: user_folder;
        system_folder = string_after(word, "--config-system-dir=") ?: system_folder;
        uses_defaults &= !string_equals(word, "--no-default-config");
        if (flag_chooses_target(word))
            ADD_WORDS(arena, &target_flags, word, value);
    }

    Reader reader = {.arena = arena};
    char program[PATH_MAX];
    ADD_WORDS(arena, &reader.folders, user_folder && *user_folder ? user_folder : NULL);
    ADD_WORDS(arena, &reader.folders, system_folder && *system_folder ? system_folder : NULL);
    ADD_WORDS(arena, &reader.folders,
              realpath(compiler, program) ? folder_of(arena, program) : NULL);

    StringVec files = {0};
    /* Asking for the target costs as much as compiling a small file. */
    if (uses_defaults && has_any_file(&reader)) {
        vec_push(arena, &target_flags, "--no-default-config");
        files = default_files(&reader,
                              ask_compiler(arena, compiler, target_flags, "-print-target-triple"));
    }
    vec_each (name, named)
        vec_push(arena, &files, strchr(name, '/') ? name : search(&reader, name));
    vec_each (file, files)
        if (!read_file(&reader, file, 0))
            return (Configuration){0}; /* clang says what is wrong */
    return reader.found;
}
