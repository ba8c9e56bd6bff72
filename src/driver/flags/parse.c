/* Pick Weft's flags out of a clang command line. */
#include "driver/command/command.h"
#include "driver/dialects/flag_order.h"
#include "driver/dialects/translate.h"
#include "driver/flags/flags.h"
#include "options/skipped_passes.h"
#include "options/warnings.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Invocation invocation;
    Text warning_flags;
    const char *awaits_value; /* the flag that the next word belongs to */
    const char *intel_flag;   /* likewise, and it waits to be joined with that word */
    bool only_inputs;         /* after -- */
    bool replaces_config;     /* clang gets the flags of its configuration files from the driver */
    FlagOrder order;
    unsigned changes; /* words that clang does not get as they were written */
} Parser;

static bool take_skipped_passes(Invocation *invocation, const char *word) {
    Arena *arena = invocation->arena;
    const char *names = string_after(word, "-fweft-skip-pass=");
    if (!names)
        return false;
    if (string_equals(names, "help")) {
        Text help = text_new(arena);
        append_optional_passes(&help);
        exit(fputs(text_string(&help), stdout) < 0);
    }
    const char *objection = objection_to_skipping(arena, names);
    if (objection)
        driver_fail("invalid value in '%s': %s; -fweft-skip-pass=help lists the optional ones",
                    word, objection);
    const char *earlier = options()->skipped_passes;
    set_option(invocation, "weft-skip-pass",
               earlier ? arena_format(arena, "%s,%s", earlier, names) : names);
    return true;
}

/* Returns whether the flag is Weft's alone, and so must be kept from clang. */
static bool take_flag(Parser *parser, const char *word) {
    Invocation *invocation = &parser->invocation;
    if (take_report_flag(invocation, word) || take_intel_profile_flag(invocation, word) ||
        take_skipped_passes(invocation, word))
        return true;
    /* Ccache will not cache a command with a flag that starts with -fprofile- and is new to it. */
    const char *learned = string_after(word, "-fweft-ml-");
    if (learned)
        word = arena_format(invocation->arena, "-fprofile-ml-%s", learned);

    const char *value;
    const OptionInfo *option = option_for_flag(word, &value);
    if (option) {
        const char *problem = option_set(invocation->arena, option, value);
        if (problem)
            driver_fail("invalid value '%s' in '%s': %s", value, word, problem);
        set_plugin_option(invocation, option->name, value);
        return true;
    }

    bool is_ours = is_weft_warning_flag(word);
    if (is_ours || string_equals(word, "-w"))
        text_printf(&parser->warning_flags, "%s,", word);
    if (string_equals(word, "-fvectorize") || string_equals(word, "-ftree-vectorize"))
        set_option(invocation, "weft-vectorize-unasked", "true");
    if (string_equals(word, "-fno-vectorize") || string_equals(word, "-fno-tree-vectorize"))
        set_option(invocation, "weft-vectorize-unasked", "false");
    job_note_flag(invocation->arena, &invocation->job, word);
    parser->awaits_value = flag_takes_next_word(word) ? word : NULL;
    parser->only_inputs = string_equals(word, "--");
    invocation->wants_help |= string_equals(word, "--help") || string_equals(word, "-help");
    if (string_after(word, "-fveclib="))
        set_option(invocation, "weft-exact-math",
                   is_one_of(word, "-fveclib=none -fveclib=NoLibrary") ? "true" : "false");
    invocation->wants_version |= string_equals(word, "--version");
    return is_ours;
}

static void pass_on(Parser *parser, const char *word) {
    vec_push(parser->invocation.arena, &parser->invocation.arguments, word);
}

static void take_translated(Parser *parser, const char *flag) {
    Arena *arena = parser->invocation.arena;
    StringVec for_clang = {0}, meaning = {0};
    parser->changes += translate_flag(arena, flag, &for_clang);
    vec_each (word, for_clang) {
        order_note(&parser->order, word);
        if (driver_language()->is_fortran && translate_for_flang(arena, word, &meaning))
            parser->changes++;
        else
            vec_push(arena, &meaning, word);
    }
    vec_each (word, meaning) {
        if (take_flag(parser, word))
            parser->changes++;
        else
            pass_on(parser, word);
    }
}

static void take_held_flags(Parser *parser) {
    Invocation *invocation = &parser->invocation;
    StringVec flags = order_release(invocation->arena, &parser->order, &invocation->job);
    parser->changes += flags.count;
    vec_each (flag, flags)
        take_translated(parser, flag);
}

static void take_any_flag(Parser *parser, const char *written) {
    Arena *arena = parser->invocation.arena;
    if (string_equals(written, "--"))
        take_held_flags(parser);
    StringVec flags = split_intel_keywords(arena, written);
    vec_each (flag, flags) {
        const char *now = order_flag(arena, &parser->order, flag);
        parser->changes += now != written;
        if (now)
            take_translated(parser, now);
    }
}

/* Returns whether the word, which is null at the end, is the flag's value. One that may be left out
 * is a keyword or a number, and so looks like no flag and no file. */
static bool finish_intel_flag(Parser *parser, const char *word) {
    const char *flag = parser->intel_flag;
    parser->intel_flag = NULL;
    bool is_needed = intel_value_use(flag) == VALUE_NEEDED;
    if (is_needed && !word)
        driver_fail("'%s' needs a value", flag);
    bool is_value = is_needed || (word && word[0] != '-' && !strpbrk(word, "./"));
    take_any_flag(parser,
                  is_value ? arena_format(parser->invocation.arena, "%s=%s", flag, word) : flag);
    return is_value;
}

static void take_word(Parser *parser, const char *word) {
    Invocation *invocation = &parser->invocation;
    if (parser->intel_flag && finish_intel_flag(parser, word))
        return;
    const char *flag = parser->awaits_value;
    parser->awaits_value = NULL;
    if (parser->replaces_config && !parser->only_inputs &&
        is_one_of(flag ?: word, "--config --config=*")) {
        parser->awaits_value = !flag && flag_takes_next_word(word) ? word : NULL;
        parser->changes++;
    } else if (flag) {
        job_note_value(invocation->arena, &invocation->job, flag, word);
        pass_on(parser, word);
    } else if (!parser->only_inputs &&
               (take_taffo_word(invocation, word) ||
                (driver_language()->is_fortran && take_dependency_word(invocation, word)))) {
        parser->changes++;
    } else if (parser->only_inputs || word[0] != '-' || !word[1]) {
        job_note_input(invocation->arena, &invocation->job, word);
        pass_on(parser, word);
    } else {
        flag = with_dashes(invocation->arena, word);
        parser->intel_flag = intel_value_use(flag) == VALUE_NONE ? NULL : flag;
        parser->changes += parser->intel_flag || flag != word;
        if (!parser->intel_flag)
            take_any_flag(parser, flag);
    }
}

/* A response file exists to keep a command short, so it is spelled out only if it has to be. */
static void take_response_file(Parser *parser, const char *argument, StringVec words) {
    Invocation *invocation = &parser->invocation;
    unsigned start = invocation->arguments.count, changes = parser->changes;
    vec_push(invocation->arena, &invocation->job.other_inputs, argument + 1);
    vec_each (word, words)
        take_word(parser, word);

    if (parser->changes == changes && is_regular_file(argument + 1)) {
        invocation->arguments.count = start;
        vec_push(invocation->arena, &invocation->arguments, argument);
    }
}

/* Clang does not report flags from these files as unused, so they stay in such a file. */
static void take_configuration(Parser *parser, Configuration configuration) {
    Invocation *invocation = &parser->invocation;
    Arena *arena = invocation->arena;
    vec_each (file, configuration.files)
        vec_push(arena, &invocation->job.other_inputs, file);
    vec_each (word, configuration.words) {
        if (word[0] == '$' && !parser->awaits_value) /* for the end of a link */
            pass_on(parser, word);
        else
            take_word(parser, word);
    }
    if (parser->intel_flag)
        finish_intel_flag(parser, NULL);
    StringVec words = invocation->arguments;
    invocation->arguments = (StringVec){0};
    parser->replaces_config = parser->changes > 0;
    if (!parser->replaces_config)
        return;
    vec_push(arena, &words, NULL);
    ADD_WORDS(arena, &invocation->arguments, "--no-default-config",
              arena_format(arena, "--config=%s", write_response_file(arena, words.items)));
}

/* With no compiler, no configuration files are read. */
static void take_arguments(Parser *parser, const char *compiler, StringVec words) {
    Arena *arena = parser->invocation.arena;
    /* A response file may be a pipe, which can be read only once. */
    StringVec *contents = NEW_ARRAY(arena, StringVec, words.count), all = {0};
    bool *is_file = NEW_ARRAY(arena, bool, words.count);
    vec_each (word, words) {
        is_file[word_index] =
            word[0] == '@' && read_response_file(arena, word + 1, &contents[word_index]);
        if (!is_file[word_index])
            vec_push(arena, &all, word);
        vec_each (inner, contents[word_index])
            vec_push(arena, &all, inner);
    }
    if (compiler)
        take_configuration(parser, read_configuration(arena, compiler, all));
    vec_each (word, words) {
        if (is_file[word_index])
            take_response_file(parser, word, contents[word_index]);
        else
            take_word(parser, word);
    }
    if (parser->intel_flag)
        finish_intel_flag(parser, NULL);
    parser->invocation.is_closed = parser->awaits_value || parser->only_inputs;
    if (!parser->invocation.is_closed)
        take_held_flags(parser);
}

StringVec plain_arguments(Arena *arena, StringVec words) {
    Parser parser = {.invocation.arena = arena, .warning_flags = text_new(arena)};
    take_arguments(&parser, NULL, words);
    return parser.invocation.arguments;
}

/* At -O0 the front ends do not say which variables are an iteration's own. */
static void optimize_for_checker(Invocation *invocation) {
    const Job *job = &invocation->job;
    if (options()->checks_directives && job->has_code && !job->optimizes && !invocation->is_closed)
        vec_push(invocation->arena, &invocation->arguments, "-O1");
}

Invocation parse_invocation(Arena *arena, const char *compiler, StringVec words) {
    Parser parser = {.invocation.arena = arena, .warning_flags = text_new(arena)};
    take_option_variables(&parser.invocation);
    take_arguments(&parser, compiler, words);
    finish_taffo_flags(&parser.invocation);
    check_outputs(&parser.invocation);
    optimize_for_checker(&parser.invocation);
    finish_report_flags(&parser.invocation);
    finish_intel_profile_flags(&parser.invocation);
    find_glibc_release(&parser.invocation);
    finish_predict_flags(&parser.invocation);
    accommodate_build_tools(&parser.invocation);
    if (parser.warning_flags.length > 0)
        set_plugin_option(&parser.invocation, "weft-warnings", text_string(&parser.warning_flags));
    return parser.invocation;
}
