/* What flang 22 loses of `!$omp simd` before there is any IR. Both are read from its preprocessor.
 *
 *   - Under -fopenmp-simd it drops `atomic` and `ordered`. The plugin is told their lines.
 *   - It gives the loop's variable no value after the loop, unless that is named `lastprivate`.
 * Where the program may use that value, flang compiles the preprocessed text with the clause added.
 */
#include "driver/command/command.h"
#include "driver/steps/fortran_statements.h"
#include "driver/steps/steps.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    const char *path;
    Text text; /* preprocessed */
} Source;

typedef VEC(Source) Sources;

static bool is_among(StringVec words, const char *word) {
    vec_each (known, words)
        if (string_equals(known, word))
            return true;
    return false;
}

static bool is_fortran_source(const Job *job, const char *input) {
    const char *extension = strrchr(basename(input), '.') ?: "";
    return strncasecmp(extension, ".f", 2) == 0 ||
           (string_after(job->language ?: "", "f95") && !is_one_of(extension, ".o .a .so"));
}

static StringVec expanded_arguments(const Invocation *invocation) {
    StringVec words = {0};
    vec_each (word, invocation->arguments)
        if (word[0] != '@' || !read_response_file(invocation->arena, word + 1, &words))
            vec_push(invocation->arena, &words, word);
    return words;
}

/* Flang would warn of each flag that -E has no use for. Real errors come again as it compiles. */
static int run_quietly(const char *const *command, Text *output) {
    int messages = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (messages >= 0 && nowhere >= 0)
        dup2(nowhere, STDERR_FILENO);
    int status = run_command(command, output);
    if (messages >= 0)
        dup2(messages, STDERR_FILENO);
    close(messages);
    close(nowhere);
    return status;
}

static int preprocess(Invocation plain, const char *flang, StringVec words, Source *source) {
    Arena *arena = plain.arena;
    plain.arguments = (StringVec){0};
    /* By itself, -E would turn on the macros of the command line. */
    if (string_after(strrchr(source->path, '.') ?: "", ".f") &&
        !string_equals(strrchr(source->path, '.'), ".fpp") &&
        !strstr(plain.job.language ?: "", "cpp"))
        vec_push(arena, &plain.arguments, "-nocpp");
    for (unsigned i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool has_value = flag_takes_next_word(word) && i + 1 < words.count;
        bool is_other_input =
            is_among(plain.job.inputs, word) && !string_equals(word, source->path);
        if (!is_other_input && !is_one_of(word, "-o* --output* -v"))
            ADD_WORDS(arena, &plain.arguments, word, has_value ? words.items[i + 1] : NULL);
        i += has_value;
    }
    ADD_WORDS(arena, &plain.arguments, "-E", "-Xflang", "-fpreprocess-include-lines");
    return run_quietly(compiler_command(&plain, flang).items, &source->text);
}

/* Each is given as the line of the statement that follows it. */
static void list_serial_lines(Statements statements, Text *list) {
    bool is_serial = false;
    vec_each (statement, statements) {
        if (is_serial && !statement.is_directive)
            text_printf(list, "%u:%s/", statement.line, basename(statement.file));
        is_serial =
            statement.is_directive && (is_serial || is_one_of(statement.text, "atomic* ordered*"));
    }
}

/* Takes `linear(name)` out, which flang gets just as wrong. */
static const char *without_linear(Arena *arena, const char *text, const char *name) {
    const char *clause = strstr(text, arena_format(arena, "linear(%s", name));
    const char *rest = clause ? clause + strlen("linear(") + strlen(name) : "";
    if (*rest != ')' && *rest != ':')
        return text;
    for (int depth = 1; *rest && depth > 0; rest++)
        depth += (*rest == '(') - (*rest == ')');
    return arena_format(arena, "%.*s%s", (int)(clause - text), text, rest + strspn(rest, " ,"));
}

/* The directive with the clause added, or null if it needs none. */
static const char *with_last_value(Arena *arena, Statements statements, unsigned at,
                                   bool has_threads) {
    const char *text = statements.items[at].text;
    bool is_alone =
        string_after(text, "simd") || (!has_threads && is_one_of(text, "do* parallel*"));
    if (!statements.items[at].is_directive || !is_alone || !strstr(text, "simd") ||
        at + 1 == statements.count)
        return NULL;
    const char *name = do_variable(arena, &statements.items[at + 1]);
    if (!name || mentions(text = without_linear(arena, text, name), name) ||
        !may_use_do_variable(arena, statements, at + 1))
        return NULL;
    return arena_format(arena, "%s lastprivate(%s)", text, name);
}

/* As flang itself prints a long one, which suits both source forms. */
static void append_directive(Text *text, const char *directive) {
    enum { WIDTH = 66 };
    text_append(text, "!$omp ");
    for (; strlen(directive) > WIDTH; directive += WIDTH)
        text_printf(text, "%.*s&\n!$omp&", WIDTH, directive);
    text_printf(text, "%s\n", directive);
}

/* Returns whether the source has changed. */
static bool keep_do_variables(Source *source, StringVec lines, Statements statements,
                              bool has_threads) {
    Arena *arena = source->text.arena;
    Text text = text_new(arena);
    unsigned copied = 0;
    vec_each (statement, statements) {
        const char *directive = with_last_value(arena, statements, statement_index, has_threads);
        if (!directive)
            continue;
        for (; copied < statement.index; copied++)
            text_printf(&text, "%s\n", lines.items[copied]);
        append_directive(&text, directive);
        const Statement *loop = &statements.items[statement_index + 1];
        text_printf(&text, "#line \"%s\" %u\n", loop->file, loop->line);
        copied = loop->index;
    }
    if (text.length == 0)
        return false;
    for (; copied < lines.count; copied++)
        text_printf(&text, "%s\n", lines.items[copied]);
    source->text = text;
    return true;
}

/* A temporary folder's own name would make debug information differ from build to build. */
static const char *steady_name(Arena *arena, const char *folder) {
    enum { FIRST_HANDLE = 200 }; /* above those that a build tool passes down */
    int opened = open(folder, O_RDONLY | O_CLOEXEC);
    if (opened < 0)
        return folder;
    int handle = fcntl(opened, F_DUPFD, FIRST_HANDLE);
    close(opened);
    return handle < 0 ? folder : arena_format(arena, "/proc/self/fd/%d", handle);
}

/* Each text keeps its file's name, from which flang names the output, in a folder of its own. */
static int compile_texts(Invocation *invocation, const char *flang, StringVec words,
                         Sources sources) {
    Arena *arena = invocation->arena;
    const char *base = getenv("TMPDIR");
    StringVec made = {0};
    int problem = 0;
    vec_each (source, sources) {
        char *folder = arena_format(arena, "%s/weft-XXXXXX", base && *base ? base : "/tmp");
        bool has_folder = mkdtemp(folder);
        const char *path = arena_format(arena, "%s/%s", folder, basename(source.path));
        if (has_folder)
            ADD_WORDS(arena, &made, path, folder);
        if (!has_folder || !file_replace(path, text_string(&source.text), source.text.length))
            problem = errno;
        path = arena_format(arena, "%s/%s", steady_name(arena, folder), basename(source.path));
        vec_each (word, words)
            if (string_equals(word, source.path) &&
                (word_index == 0 || !flag_takes_next_word(words.items[word_index - 1])))
                words.items[word_index] = path;
    }
    invocation->arguments = words;
    /* That is how -E writes, and it has expanded the macros. */
    ADD_WORDS(arena, &invocation->arguments, "-ffixed-line-length=72", "-fbackslash", "-nocpp");
    int status = problem ? 1 : run_command(compiler_command(invocation, flang).items, NULL);
    vec_each (path, made)
        remove(path);
    if (problem)
        driver_fail("cannot write a temporary file: %s", strerror(problem));
    return status;
}

bool run_fortran_simd_job(Invocation *invocation, const char *flang, int *status) {
    Arena *arena = invocation->arena;
    const Job *job = &invocation->job;
    if (!driver_language()->is_fortran || job->is_dry_run || job->only_preprocesses)
        return false;
    StringVec words = expanded_arguments(invocation);
    bool has_threads = false;
    vec_each (word, words)
        if (is_one_of(word, "-fopenmp -fopenmp=* -fno-openmp"))
            has_threads = !string_equals(word, "-fno-openmp");
    if (!has_threads && !is_among(words, "-fopenmp-simd"))
        return false;

    Sources sources = {0};
    Text serial_lines = text_new(arena);
    text_append(&serial_lines, "/");
    bool needs_texts = false;
    vec_each (input, job->inputs) {
        if (!is_fortran_source(job, input))
            continue;
        Source source = {input, text_new(arena)};
        if (preprocess(*invocation, flang, words, &source) != 0) {
            if (string_equals(input, "-"))
                driver_fail("cannot preprocess standard input; compile it from a file to see why");
            return false;
        }
        StringVec lines = string_lines(arena, text_string(&source.text));
        Statements statements = read_statements(arena, lines);
        list_serial_lines(statements, &serial_lines);
        /* A pipe cannot be read again. */
        needs_texts |=
            keep_do_variables(&source, lines, statements, has_threads) || !is_regular_file(input);
        vec_push(arena, &sources, source);
    }
    set_option(invocation, "weft-serial-lines", text_string(&serial_lines));
    if (needs_texts)
        *status = compile_texts(invocation, flang, words, sources);
    return needs_texts;
}
