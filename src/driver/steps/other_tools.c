/* Clang's tools are handed the compiler's command line, and know neither Intel's flags nor Weft's.
 */
#include "driver/flags/flags.h"
#include "driver/steps/steps.h"
#include "support/file.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_weft_for_c(const char *program) {
    return is_one_of(basename(program), "weftcc weftc++") ||
           is_same_file(program, "/proc/self/exe");
}

/* The command starts with the compiler, or with a flag. Another compiler's stays as it is. */
static void add_plain_command(Arena *arena, StringVec *plain, StringVec command) {
    bool names_compiler = command.count > 0 && command.items[0][0] != '-';
    if (!names_compiler || is_weft_for_c(command.items[0])) {
        if (names_compiler)
            vec_push(arena, plain, command.items[0]);
        command = plain_arguments(arena, words_from(command, names_compiler));
    }
    vec_each (word, command)
        vec_push(arena, plain, word);
}

static _Noreturn void become_tool(Arena *arena, const char *tool, StringVec arguments) {
    StringVec command = {0};
    vec_push(arena, &command, tool);
    vec_each (word, arguments) {
        vec_push(arena, &command, word);
        if (string_equals(word, "--")) {
            add_plain_command(arena, &command, words_from(arguments, word_index + 1));
            break;
        }
    }
    vec_push(arena, &command, NULL);
    become(arena, command.items);
}

static StringVec command_of(Arena *arena, const json_t *entry) {
    const json_t *arguments = json_object_get(entry, "arguments");
    if (!arguments)
        return split_words(arena, json_string_value(json_object_get(entry, "command")) ?: "");
    StringVec words = {0};
    for (size_t i = 0; i < json_array_size(arguments); i++)
        vec_push(arena, &words,
                 arena_strdup(arena, json_string_value(json_array_get(arguments, i)) ?: ""));
    return words;
}

static _Noreturn void print_plain_database(Arena *arena, const char *path) {
    json_error_t error;
    json_t *database = json_load_file(path, 0, &error);
    if (!json_is_array(database))
        driver_fail("cannot read the commands in '%s': %s", path,
                    database ? "expected an array" : error.text);
    for (size_t i = 0; i < json_array_size(database); i++) {
        json_t *entry = json_array_get(database, i);
        StringVec command = command_of(arena, entry), plain = {0};
        if (command.count == 0 || !is_weft_for_c(command.items[0]))
            continue;
        /* Response files are named relative to it. */
        const char *folder = json_string_value(json_object_get(entry, "directory")) ?: "";
        if (chdir(folder) != 0)
            driver_fail("cannot enter '%s', named in '%s': %s", folder, path, strerror(errno));
        add_plain_command(arena, &plain, command);
        json_t *arguments = json_array();
        vec_each (word, plain)
            json_array_append_new(arguments, json_string(string_as_utf8(arena, word)));
        json_object_del(entry, "command");
        json_object_set_new(entry, "arguments", arguments);
    }
    if (json_dumpf(database, stdout, JSON_INDENT(1)) != 0 || puts("") < 0 || fflush(stdout) != 0)
        driver_fail("cannot write the commands: %s", strerror(errno));
    json_decref(database);
    exit(0);
}

void serve_other_tools(Arena *arena, StringVec arguments) {
    /* CMake looks for the scanner of C++ modules beside the compiler first. */
    if (string_after(program_invocation_short_name, "clang-scan-deps")) {
        const char *scanner = search_path(arena, WEFT_LLVM_BIN "/clang-scan-deps");
        if (!scanner)
            driver_fail("cannot find clang-scan-deps: install clang-tools-" WEFT_LLVM_MAJOR);
        become_tool(arena, scanner, arguments);
    }
    const char *first = arguments.count > 0 ? arguments.items[0] : "";
    const char *name = string_after(first, "--weft-tool=");
    const char *database = string_after(first, "--weft-plain-commands=");
    if (database)
        print_plain_database(arena, database);
    if (!name)
        return;
    const char *tool = *name ? search_path(arena, name) : NULL;
    if (!tool)
        driver_fail("cannot find '%s'", name);
    become_tool(arena, tool, words_from(arguments, 1));
}
