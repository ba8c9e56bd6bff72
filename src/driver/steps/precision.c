/* Commands under -fprecision-tuning. Several sources are joined into one module first, so that
 * ranges and formats cross from file to file. */
#include "driver/command/command.h"
#include "driver/steps/steps.h"
#include "options/options.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *path, *language;
} Source;

typedef struct {
    Arena *arena;
    VEC(Source) sources;
    StringVec flags;  /* without inputs, languages, the output, and what says where to stop */
    StringVec others; /* the whole command, with null in place of the first source and no others */
    bool has_other_code;
} Command;

static bool is_source(const char *path, const char *language) {
    const char *extension = strrchr(path, '.') ?: "";
    if (!string_equals(language, "none"))
        return is_one_of(language, "c c++ cpp-output c++-cpp-output");
    return is_one_of(extension, ".c .i .cc .cp .cpp .cxx .c++ .C .CPP .ii");
}

/* Whether code that is not in the sources may name their variables and functions. */
static bool brings_other_code(const char *flag) {
    const char *library = string_after(flag, "-l");
    if (library)
        return !is_one_of(library, "m c rt dl pthread omp gomp stdc++ c++ gcc atomic");
    return is_one_of(
               flag,
               "-shared -rdynamic -r -nostdlib -nostartfiles -ffreestanding -Xlinker -e -u") ||
           string_after(flag, "-Wl,") || string_after(flag, "-T");
}

static Command split_command(Arena *arena, StringVec arguments) {
    StringVec words = {0};
    vec_each (word, arguments)
        if (word[0] != '@' || !read_response_file(arena, word + 1, &words))
            vec_push(arena, &words, word);

    Command command = {.arena = arena};
    const char *language = "none";
    bool only_inputs = false;
    for (unsigned i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_input = only_inputs || word[0] != '-' || !word[1];
        const char *value = !is_input && flag_takes_next_word(word) && i + 1 < words.count
                                ? words.items[++i]
                                : NULL;
        if (!is_input && string_equals(word, "--")) {
            only_inputs = true;
            continue;
        }
        if (is_input && word[0] == '-' && word[1])
            word = arena_format(arena, "./%s", word);
        if (is_input && is_source(word, language)) {
            if (command.sources.count == 0)
                vec_push(arena, &command.others, NULL);
            vec_push(arena, &command.sources, (Source){word, language});
            continue;
        }
        command.has_other_code |= is_input || brings_other_code(word);
        if (!is_input && string_after(word, "-x"))
            language = value ?: word + 2;
        bool is_for_each_source = !is_input && !is_one_of(word, "-c -S -emit-llvm") &&
                                  !string_after(word, "-x") && !string_after(word, "-o") &&
                                  !string_after(word, "--output");
        for (const char *part = word; part; part = part == word ? value : NULL) {
            vec_push(arena, &command.others, part);
            if (is_for_each_source)
                vec_push(arena, &command.flags, part);
        }
    }
    return command;
}

static int run_clang(Invocation invocation, const char *clang, StringVec arguments) {
    invocation.arguments = arguments;
    return run_command(compiler_command(&invocation, clang).items, NULL);
}

static bool has_flag(StringVec words, const char *flags) {
    vec_each (word, words)
        if (word && is_one_of(word, flags))
            return true;
    return false;
}

/* The same program, with neither tuning nor a report. */
static int build_float_output(const Invocation *invocation, const char *clang) {
    Invocation plain = *invocation;
    plain.plugin_options = (StringVec){0};
    StringVec arguments = {0};
    bool is_output = false;
    vec_each (word, invocation->arguments) {
        if (!is_output && !string_after(word, "-o"))
            vec_push(invocation->arena, &arguments, word);
        is_output = !is_output && string_equals(word, "-o");
    }
    ADD_WORDS(invocation->arena, &arguments, "-w", "-o", options()->precision_float_output);
    return run_clang(plain, clang, arguments);
}

static const char *make_scratch_folder(Arena *arena) {
    const char *kept = options()->precision_temp_dir, *base = getenv("TMPDIR");
    if (kept && (mkdir(kept, 0777) == 0 || errno == EEXIST))
        return kept;
    char *folder = arena_format(arena, "%s/weft-XXXXXX", base && *base ? base : "/tmp");
    if (kept || !mkdtemp(folder))
        driver_fail("cannot make the folder '%s': %s", kept ?: folder, strerror(errno));
    return folder;
}

static int join_sources(const Invocation *invocation, const char *clang, const Command *command,
                        const char *folder, const char *joined) {
    Arena *arena = command->arena;
    StringVec linker = {0};
    ADD_WORDS(arena, &linker, WEFT_LLVM_BIN "/llvm-link", "-o", joined);
    int status = 0;
    vec_each (source, command->sources) {
        const char *part = arena_format(arena, "%s/%u.bc", folder, source_index);
        StringVec arguments = {0};
        vec_each (flag, command->flags)
            vec_push(arena, &arguments, flag);
        ADD_WORDS(arena, &arguments, "-Wno-unused-command-line-argument", "-c", "-emit-llvm",
                  "-Xclang", "-disable-llvm-passes", "-o", part, "-x", source.language,
                  source.path);
        status = run_clang(*invocation, clang, arguments) ?: status;
        vec_push(arena, &linker, part);
    }
    vec_push(arena, &linker, NULL);
    return status ?: run_command(linker.items, NULL);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int build_as_one(const Invocation *invocation, const char *clang, const Command *command) {
    Arena *arena = command->arena;
    const char *folder = make_scratch_folder(arena);
    const char *joined = arena_format(arena, "%s/program.bc", folder);
    int status = join_sources(invocation, clang, command, folder, joined);
    StringVec arguments = {0};
    vec_each (word, command->others) {
        if (word)
            vec_push(arena, &arguments, word);
        else
            ADD_WORDS(arena, &arguments, "-x", "ir", joined, "-x",
                      command->sources.items[0].language);
    }
    /* The preprocessor's flags have done their work. */
    vec_push(arena, &arguments, "-Wno-unused-command-line-argument");
    status = status ?: run_clang(*invocation, clang, arguments);
    if (!options()->precision_temp_dir)
        nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    return status;
}

/* Only debug information has the names of variables and fields. If the user has not asked for it,
 * the pass takes it out again. */
static void ask_for_names(Invocation *invocation, StringVec flags) {
    const char *level = "none";
    vec_each (flag, flags) {
        if (is_one_of(flag, "-g0 -ggdb0"))
            level = "none";
        else if (is_one_of(flag, "-g1 -ggdb1 -gmlt -gline-tables-only -gline-directives-only"))
            level = "lines";
        else if (is_one_of(flag, "-g -g2 -g3 -ggdb* -glldb -gsce -gdbx -gdwarf* -gfull -gused"))
            level = NULL;
    }
    if (!level)
        return;
    ADD_WORDS(invocation->arena, &invocation->added_flags, "-Xclang", "-debug-info-kind=limited");
    set_option(invocation, "weft-precision-debug-level", level);
}

static void check_profile_flags(void) {
    const Options *chosen = options();
    bool converts_or_checks = chosen->precision_tuning || chosen->precision_check;
    if (chosen->precision_profile_generate && (converts_or_checks || chosen->precision_profile_use))
        driver_fail("-fprecision-profile-generate records the floating-point program, so it cannot "
                    "go with -fprecision-tuning, -fprecision-check or -fprecision-profile-use");
    if (chosen->precision_profile_use && !converts_or_checks)
        driver_fail("-fprecision-profile-use needs -fprecision-tuning");
}

static void check_positive(const char *flag, const char *text) {
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number > 0) || isinf(number))
        driver_fail("%s=%s: expected a number above zero, such as 1e-3", flag, text);
}

static void prepare_comparison(Invocation *invocation) {
    check_positive("-fprecision-compare-limit", options()->precision_compare_share);
    if (!options()->precision_compare)
        return;
    if (options()->precision_check || options()->precision_profile_generate)
        driver_fail("-fprecision-compare runs the tuned program, so it cannot go with "
                    "-fprecision-check or -fprecision-profile-generate");
    set_option(invocation, "weft-precision", "true");
}

static bool can_wait_for_link(const Job *job, StringVec flags) {
    /* Branch weights are applied while a file is compiled, and only to code that is optimized. */
    bool weighs_branches =
        options()->predict || job->profile || job->collects_profile || job->has_other_profile;
    return job->uses_lto && !weighs_branches && !options()->precision_check && !job->writes_ir &&
           (!job->linker || strstr(job->linker, "lld")) && !has_flag(flags, "-ffat-lto-objects");
}

bool run_precision_job(Invocation *invocation, const char *clang, int *status) {
    Arena *arena = invocation->arena;
    if (driver_language()->is_fortran)
        driver_fail("precision tuning is for C and C++: Fortran has no annotations for it");
    if (options()->precision_bits < 8 || options()->precision_max_bits < 8)
        driver_fail("a fixed-point word has at least 8 bits");
    if (options()->precision_tolerance)
        check_positive("-fprecision-tolerance", options()->precision_tolerance);
    prepare_comparison(invocation);
    check_profile_flags();
    vec_push(arena, &invocation->added_flags, "-D__TAFFO__");
    /* As with taffo, -emit-llvm alone asks for text. */
    if (invocation->job.writes_ir && !invocation->job.skips_link) {
        vec_push(arena, &invocation->added_flags, "-S");
        invocation->job.skips_link = true;
    }

    Command command = split_command(arena, invocation->arguments);
    if (command.sources.count == 0 || has_flag(command.others, "-E -M -MM -fsyntax-only -###"))
        return false;
    if (options()->precision_float_output && (*status = build_float_output(invocation, clang)) != 0)
        return true;
    if (invocation->report_level || has_flag(command.flags, "-Rpass*") ||
        options()->precision_compare || options()->precision_profile_generate ||
        options()->precision_profile_use)
        ask_for_names(invocation, command.flags);
    if (options()->precision_profile_generate)
        return false;
    if (can_wait_for_link(&invocation->job, command.flags)) {
        set_option(invocation, "weft-precision-waits", "true");
        /* ThinLTO never has the whole program in one module. */
        vec_each (word, invocation->arguments)
            if (string_equals(word, "-flto=thin"))
                invocation->arguments.items[word_index] = "-flto=full";
        return false;
    }
    bool links = job_links(&invocation->job);
    if (links && !command.has_other_code)
        set_option(invocation, "weft-precision-whole-program", "true");
    if (command.sources.count == 1 || (!links && !invocation->job.output))
        return false;
    *status = build_as_one(invocation, clang, &command);
    return true;
}
