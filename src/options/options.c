#include "options/options.h"

#include "support/vec.h"

#include <ctype.h>
#include <stdlib.h>

const OptionInfo option_table[] = {
#define OPTION(KIND, field, ...)                                                                   \
    {.kind = OPTION_##KIND, .offset = offsetof(Options, field), __VA_ARGS__},
#include "options/options.def"
#undef OPTION
};
const unsigned option_count = COUNT_OF(option_table);

static Options current, defaults;

__attribute__((constructor(101))) static void set_defaults(void) {
    for (unsigned i = 0; i < option_count; i++)
        if (option_table[i].initial)
            option_set(NULL, &option_table[i], option_table[i].initial);
    defaults = current;
}

const Options *default_options(void) {
    return &defaults;
}

const Options *options(void) {
    return &current;
}

static const char *set_switch(bool *field, const char *value) {
    *field = !*value || string_equals(value, "true") || string_equals(value, "1");
    if (*field || string_equals(value, "false") || string_equals(value, "0"))
        return NULL;
    return "expected true or false";
}

static const char *set_choice(Arena *arena, unsigned *field, const char *value,
                              const char *choices) {
    StringVec words = string_split(arena, choices, ',');
    Text problem = text_new(arena);
    vec_each (word, words) {
        if (string_equals(word, value)) {
            *field = word_index;
            return NULL;
        }
        const char *before = word_index + 1 < words.count ? ", " : " or ";
        text_printf(&problem, "%s%s", word_index == 0 ? "expected " : before, word);
    }
    return text_string(&problem);
}

const char *option_set(Arena *arena, const OptionInfo *option, const char *value) {
    void *field = (char *)&current + option->offset;
    switch (option->kind) {
    case OPTION_SWITCH:
        return set_switch(field, value);
    case OPTION_NUMBER:
        if (!string_to_number(value, option->maximum, field))
            return arena_format(arena, "expected a number from 0 to %u", option->maximum);
        break;
    case OPTION_CHOICE:
        return set_choice(arena, field, value, option->choices);
    case OPTION_TEXT:
        *(const char **)field = value;
        break;
    }
    return NULL;
}

static const char *value_in(const OptionInfo *option, const char *argument) {
    if (option->negation && string_equals(argument, option->negation))
        return "false";
    if (!option->flag)
        return NULL;
    if (option->kind == OPTION_SWITCH)
        return string_equals(argument, option->flag) ? "true" : NULL;
    return string_after(argument, option->flag);
}

const OptionInfo *option_for_flag(const char *argument, const char **value) {
    for (unsigned i = 0; i < option_count; i++)
        if ((*value = value_in(&option_table[i], argument)))
            return &option_table[i];
    return NULL;
}

const OptionInfo *option_named(const char *name) {
    for (unsigned i = 0; i < option_count; i++)
        if (string_equals(option_table[i].name, name))
            return &option_table[i];
    return NULL;
}

const char *option_link_variable(Arena *arena, const char *name) {
    char *variable = arena_format(arena, "WEFT_LINK_%s", name);
    for (char *at = variable; *at; at++)
        *at = *at == '-' ? '_' : (char)toupper(*at);
    return variable;
}

void options_read_link_variables(void) {
    Arena *arena = arena_new();
    for (unsigned i = 0; i < option_count; i++) {
        const char *value = getenv(option_link_variable(arena, option_table[i].name));
        if (value)
            option_set(arena, &option_table[i], value); /* the driver has checked it */
    }
    arena_free(arena);
}
