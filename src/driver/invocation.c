/* Pick Weft's flags out of a clang command line. */
#include "driver/driver.h"
#include "options/options.h"
#include "options/warnings.h"
#include "support/file.h"

typedef struct {
    Invocation invocation;
    Text warning_flags;
    bool next_is_value; /* the next word belongs to the flag before it */
    bool only_inputs;   /* after -- */
} Parser;

/* Flags whose value is the next word, where that word could be mistaken for a flag. */
static bool takes_next_word(const char *word) {
    static const char *const flags[] = {"-o", "-mllvm", "-MF", "-MT", "-MQ", "-MJ", "-include"};
    for (unsigned i = 0; i < COUNT_OF(flags); i++)
        if (string_equals(word, flags[i]))
            return true;
    return string_after(word, "-X") && !string_equals(word, "-X");
}

static void set_plugin_option(Invocation *invocation, const char *name, const char *value) {
    vec_push(invocation->arena, &invocation->plugin_options,
             arena_format(invocation->arena, "-%s=%s", name, value));
}

/* Returns whether the word is Weft's alone, and so must be kept from clang. */
static bool take_word(Parser *parser, const char *word) {
    Invocation *invocation = &parser->invocation;
    if (parser->next_is_value || parser->only_inputs) {
        parser->next_is_value = false;
        return false;
    }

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
    parser->next_is_value = takes_next_word(word);
    parser->only_inputs = string_equals(word, "--");
    invocation->wants_help |= string_equals(word, "--help") || string_equals(word, "-help");
    invocation->wants_version |= string_equals(word, "--version");
    return is_ours;
}

/* A response file exists to keep a command short, so it is spelled out only if it has to be. */
static void take_response_file(Parser *parser, const char *argument, StringVec words) {
    Invocation *invocation = &parser->invocation;
    unsigned start = invocation->arguments.count;
    vec_each (word, words)
        if (!take_word(parser, word))
            vec_push(invocation->arena, &invocation->arguments, word);

    bool is_all_clangs = invocation->arguments.count - start == words.count;
    if (is_all_clangs && is_regular_file(argument + 1)) {
        invocation->arguments.count = start;
        vec_push(invocation->arena, &invocation->arguments, argument);
    }
}

Invocation parse_invocation(Arena *arena, int count, char **words) {
    Parser parser = {.invocation.arena = arena, .warning_flags = text_new(arena)};
    for (int i = 0; i < count; i++) {
        StringVec contents = {0};
        if (words[i][0] == '@' && read_response_file(arena, words[i] + 1, &contents))
            take_response_file(&parser, words[i], contents);
        else if (!take_word(&parser, words[i]))
            vec_push(arena, &parser.invocation.arguments, words[i]);
    }
    if (parser.warning_flags.length > 0)
        set_plugin_option(&parser.invocation, "weft-warnings", text_string(&parser.warning_flags));
    return parser.invocation;
}
