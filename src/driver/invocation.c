/* Pick Weft's flags out of a clang command line. */
#include "driver/driver.h"
#include "options/options.h"
#include "options/warnings.h"
#include "support/file.h"

#include <string.h>

typedef struct {
    Invocation invocation;
    Text warning_flags;
    const char *awaits_value; /* the flag that the next word belongs to */
    const char *intel_flag;   /* likewise, and it waits to be joined with that word */
    bool only_inputs;         /* after -- */
    unsigned changes;         /* words that clang does not get as they were written */
} Parser;

static void set_plugin_option(Invocation *invocation, const char *name, const char *value) {
    vec_push(invocation->arena, &invocation->plugin_options,
             arena_format(invocation->arena, "-%s=%s", name, value));
}

void set_option(Invocation *invocation, const char *name, const char *value) {
    option_set(invocation->arena, option_named(name), value);
    set_plugin_option(invocation, name, value);
}

bool has_argument(const Invocation *invocation, const char *prefix) {
    vec_each (argument, invocation->arguments)
        if (string_after(argument, prefix))
            return true;
    return false;
}

/* Returns whether the flag is Weft's alone, and so must be kept from clang. */
static bool take_flag(Parser *parser, const char *word) {
    Invocation *invocation = &parser->invocation;
    if (take_report_flag(invocation, word))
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
                   string_equals(word, "-fveclib=none") ? "true" : "false");
    invocation->wants_version |= string_equals(word, "--version");
    return is_ours;
}

static void pass_on(Parser *parser, const char *word) {
    vec_push(parser->invocation.arena, &parser->invocation.arguments, word);
}

static void take_any_flag(Parser *parser, const char *flag) {
    StringVec meaning = {0};
    parser->changes += translate_flag(parser->invocation.arena, flag, &meaning);
    vec_each (word, meaning) {
        if (take_flag(parser, word))
            parser->changes++;
        else
            pass_on(parser, word);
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
    if (flag) {
        job_note_value(invocation->arena, &invocation->job, flag, word);
        pass_on(parser, word);
    } else if (!parser->only_inputs &&
               (take_taffo_word(invocation, word) ||
                (driver_language()->is_fortran && take_dependency_word(invocation, word)))) {
        parser->changes++;
    } else if (parser->only_inputs || word[0] != '-' || !word[1]) {
        job_note_input(invocation->arena, &invocation->job, word);
        pass_on(parser, word);
    } else if (intel_value_use(word) != VALUE_NONE) {
        parser->intel_flag = word;
        parser->changes++;
    } else {
        take_any_flag(parser, word);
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

Invocation parse_invocation(Arena *arena, int count, char **words) {
    Parser parser = {.invocation.arena = arena, .warning_flags = text_new(arena)};
    take_option_variables(&parser.invocation);
    for (int i = 0; i < count; i++) {
        StringVec contents = {0};
        if (words[i][0] == '@' && read_response_file(arena, words[i] + 1, &contents))
            take_response_file(&parser, words[i], contents);
        else
            take_word(&parser, words[i]);
    }
    if (parser.intel_flag)
        finish_intel_flag(&parser, NULL);
    finish_taffo_flags(&parser.invocation);
    check_outputs(&parser.invocation);
    finish_report_flags(&parser.invocation);
    finish_predict_flags(&parser.invocation);
    accommodate_build_tools(&parser.invocation);
    if (parser.warning_flags.length > 0)
        set_plugin_option(&parser.invocation, "weft-warnings", text_string(&parser.warning_flags));
    return parser.invocation;
}
