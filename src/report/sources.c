#include "report/sources.h"

#include "bridge/watch.h"
#include "options/options.h"
#include "report/locations.h"
#include "support/file.h"

#include <fnmatch.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_under_any(Arena *arena, const char *path, const char *folders) {
    StringVec list = string_split(arena, folders, ':');
    vec_each (folder, list) {
        char real[PATH_MAX];
        const char *rest = realpath(folder, real) ? string_after(path, real) : NULL;
        if (rest && *rest == '/')
            return true;
    }
    return false;
}

/* The IR does not say which headers are the system's, so this goes by the folders that clang
 * searches. */
static bool is_system_header(Arena *arena, const char *path) {
    const char *extension = strrchr(path, '.') ?: "";
    if (fnmatch(".@(c|C|cc|cpp|cxx|[fF]*([0-9]))", extension, FNM_EXTMATCH) == 0)
        return false;
    return is_under_any(arena, path, "/usr/include:/usr/local/include:/usr/lib") ||
           fnmatch("/usr/*-linux-*/include/*", path, 0) == 0 ||
           is_under_any(arena, path, options()->report_system_folders) ||
           is_under_any(arena, path, getenv("C_INCLUDE_PATH")) ||
           is_under_any(arena, path, getenv("CPLUS_INCLUDE_PATH"));
}

SourceFile *source_at_path(Sources *sources, const char *path) {
    Arena *arena = sources->arena;
    vec_each (known, sources->files)
        if (string_equals(known->identity.name, path))
            return known;

    SourceFile *file = NEW(arena, SourceFile);
    char real[PATH_MAX];
    file->identity.name = arena_strdup(arena, path);
    file->identity.path = arena_strdup(arena, realpath(path, real) ?: path);
    file->is_system = is_system_header(arena, file->identity.path);
    Text contents = text_new(arena);
    if (is_regular_file(path) && file_read(path, &contents)) {
        file->identity.fingerprint = source_fingerprint(arena, text_string(&contents));
        file->lines = string_lines(arena, text_string(&contents));
    }
    vec_push(arena, &sources->files, file);
    return file;
}

static bool is_current_folder(const char *folder) {
    char real[PATH_MAX], current[PATH_MAX];
    /* One that does not exist was renamed by -ffile-prefix-map. */
    return !realpath(folder, real) ||
           (getcwd(current, sizeof current) && string_equals(real, current));
}

SourceFile *source_of_node(Sources *sources, LLVMMetadataRef node) {
    SourceFile *file = node ? map_get(&sources->by_node, node) : NULL;
    if (file || !node)
        return file;
    Arena *arena = sources->arena;
    unsigned length;
    const char *name = LLVMDIFileGetFilename(node, &length);
    name = arena_format(arena, "%.*s", (int)length, name ?: "");
    const char *folder = LLVMDIFileGetDirectory(node, &length);
    folder = arena_format(arena, "%.*s", (int)length, folder ?: "");
    if (name[0] != '/' && !is_current_folder(folder))
        name = arena_format(arena, "%s/%s", folder, name);
    file = source_at_path(sources, string_after(name, "./") ?: name);
    map_put(arena, &sources->by_node, node, file);
    return file;
}

LLVMMetadataRef users_place(Sources *sources, LLVMMetadataRef location) {
    while (location_call_site(location) && location_file(location) &&
           source_of_node(sources, location_file(location))->is_system)
        location = location_call_site(location);
    return location;
}

const char *source_line(const SourceFile *file, unsigned line) {
    return file && line >= 1 && line <= file->lines.count ? file->lines.items[line - 1] : "";
}

/* The watcher is the tracker, which starts with its sources. */
Sources *sources_of(LLVMContextRef context) {
    return watcher_state(context);
}
