/* -MD for flang, which has none. The rule lists the files that a source includes, under any
 * condition. It lists no modules: build systems that order those find them by themselves. */
#include "driver/flags/flags.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

/* Make gives these characters a meaning. */
static void append_quoted(Text *rule, const char *path) {
    for (; *path; path++)
        text_printf(rule, "%s%c", *path == '$' ? "$" : strchr(" \t#", *path) ? "\\" : "", *path);
}

bool take_dependency_word(Invocation *invocation, const char *word) {
    Dependencies *wanted = &invocation->dependencies;
    const char *flag = wanted->awaits_value, *value = word;
    wanted->awaits_value = NULL;
    if (!flag && is_one_of(word, "-MD -MMD -MP")) {
        *(string_equals(word, "-MP") ? &wanted->has_phony_targets : &wanted->is_on) = true;
        return true;
    }
    if (!flag) {
        flag = arena_format(invocation->arena, "%.3s", word);
        if (!is_one_of(flag, "-MF -MT -MQ"))
            return false;
        if (!*(value += strlen(flag))) {
            wanted->awaits_value = flag;
            return true;
        }
    }
    Text target = text_new(invocation->arena);
    append_quoted(&target, value);
    if (string_equals(flag, "-MF"))
        wanted->path = value;
    else
        vec_push(invocation->arena, &wanted->targets,
                 string_equals(flag, "-MT") ? value : text_string(&target));
    return true;
}

/* The name in `include 'name'`, `#include "name"` or `#include <name>`; or null. */
static const char *included_name(Arena *arena, const char *line) {
    const char *at = line + strspn(line, BLANKS "#");
    if (strncasecmp(at, "include", strlen("include")) != 0)
        return NULL;
    at += strlen("include");
    at += strspn(at, BLANKS);
    const char *end = *at && strchr("'\"<", *at) ? strchr(at + 1, *at == '<' ? '>' : *at) : NULL;
    return end ? arena_strndup(arena, at + 1, (size_t)(end - at - 1)) : NULL;
}

static const char *beside(Arena *arena, const char *file, const char *name) {
    return arena_format(arena, "%.*s%s", (int)(basename(file) - file), file, name);
}

static const char *find_included(const Invocation *invocation, const char *from, const char *name) {
    const char *path = name[0] == '/' ? name : beside(invocation->arena, from, name);
    path = is_regular_file(path) ? path : name;
    vec_each (folder, invocation->job.include_folders)
        if (!is_regular_file(path))
            path = arena_format(invocation->arena, "%s/%s", folder, name);
    return is_regular_file(path) ? path : NULL;
}

static bool is_among(StringVec files, const char *path) {
    vec_each (file, files)
        if (is_same_file(file, path))
            return true;
    return false;
}

/* The source comes first. */
static StringVec files_read_by(const Invocation *invocation, const char *source) {
    Arena *arena = invocation->arena;
    StringVec files = {0};
    vec_push(arena, &files, source);
    vec_each (file, files) {
        Text contents = text_new(arena);
        file_read(file, &contents);
        StringVec lines = string_lines(arena, skip_byte_order_mark(text_string(&contents)));
        vec_each (line, lines) {
            const char *name = included_name(arena, line);
            const char *path = name ? find_included(invocation, file, name) : NULL;
            if (path && !is_among(files, path))
                vec_push(arena, &files, path);
        }
    }
    return files;
}

static const char *with_extension(Arena *arena, const char *path, const char *extension) {
    const char *end = strrchr(basename(path), '.') ?: path + strlen(path);
    return arena_format(arena, "%.*s%s", (int)(end - path), path, extension);
}

static void write_rule(const Invocation *invocation, const char *source) {
    Arena *arena = invocation->arena;
    const Dependencies *wanted = &invocation->dependencies;
    const char *output = invocation->job.output ?: with_extension(arena, basename(source), ".o");
    Text rule = text_new(arena);
    vec_each (target, wanted->targets)
        text_printf(&rule, "%s%s", target_index > 0 ? " " : "", target);
    if (wanted->targets.count == 0)
        append_quoted(&rule, output);
    text_append(&rule, ":");
    StringVec files = files_read_by(invocation, source);
    vec_each (file, files) {
        text_append(&rule, " ");
        append_quoted(&rule, file);
    }
    text_append(&rule, "\n");
    for (unsigned i = 1; wanted->has_phony_targets && i < files.count; i++) {
        append_quoted(&rule, files.items[i]);
        text_append(&rule, ":\n");
    }
    const char *path = wanted->path ?: with_extension(arena, output, ".d");
    if (!file_replace(path, text_string(&rule), rule.length))
        driver_fail("cannot write '%s': %s", path, strerror(errno));
}

void write_fortran_dependencies(const Invocation *invocation) {
    if (invocation->dependencies.awaits_value)
        driver_fail("'%s' needs a value", invocation->dependencies.awaits_value);
    if (!invocation->dependencies.is_on || invocation->job.is_dry_run)
        return;
    vec_each (input, invocation->job.inputs)
        if (strncasecmp(strrchr(input, '.') ?: "", ".f", 2) == 0 && is_regular_file(input))
            write_rule(invocation, input);
}
