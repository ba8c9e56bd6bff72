/* Pick Weft's flags out of a clang command line. */
#include "driver/driver.h"
#include "options/options.h"
#include "options/warnings.h"
#include "support/file.h"

typedef struct {
    Invocation invocation;
    Text warning_flags;
    const char *awaits_value; /* the flag that the next word belongs to */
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

/* Returns whether the flag is Weft's alone, and so must be kept from clang. */
static bool take_flag(Parser *parser, const char *word) {
    Invocation *invocation = &parser->invocation;
    if (take_report_flag(invocation, word))
        return true;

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
    if (translate_intel_flag(parser->invocation.arena, flag, &meaning))
        parser->changes++;
    else
        vec_push(parser->invocation.arena, &meaning, flag);
    vec_each (word, meaning) {
        if (take_flag(parser, word))
            parser->changes++;
        else
            pass_on(parser, word);
    }
}

static void take_word(Parser *parser, const char *word) {
    Invocation *invocation = &parser->invocation;
    const char *flag = parser->awaits_value;
    parser->awaits_value = NULL;
    if (flag && string_equals(flag, "-fp-model")) {
        take_any_flag(parser, arena_format(invocation->arena, "%s=%s", flag, word));
    } else if (flag) {
        job_note_value(invocation->arena, &invocation->job, flag, word);
        pass_on(parser, word);
    } else if (!parser->only_inputs && take_taffo_word(invocation, word)) {
        parser->changes++;
    } else if (parser->only_inputs || word[0] != '-' || !word[1]) {
        job_note_input(&invocation->job, word);
        pass_on(parser, word);
    } else if (string_equals(word, "-fp-model")) {
        parser->awaits_value = word;
        parser->changes++;
    } else {
        take_any_flag(parser, word);
    }
}

/* A response file exists to keep a command short, so it is spelled out only if it has to be. */
static void take_response_file(Parser *parser, const char *argument, StringVec words) {
    Invocation *invocation = &parser->invocation;
    unsigned start = invocation->arguments.count, changes = parser->changes;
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
    if (parser.awaits_value && string_equals(parser.awaits_value, "-fp-model"))
        driver_fail("'-fp-model' needs a value");
    finish_taffo_flags(&parser.invocation);
    finish_report_flags(&parser.invocation);
    finish_predict_flags(&parser.invocation);
    if (parser.warning_flags.length > 0)
        set_plugin_option(&parser.invocation, "weft-warnings", text_string(&parser.warning_flags));
    return parser.invocation;
}
