#include "target/function_options.h"

#include "bridge/ir.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned value_in(const Options *all, const OptionInfo *option) {
    const void *field = (const char *)all + option->offset;
    return option->kind == OPTION_SWITCH ? *(const bool *)field : *(const unsigned *)field;
}

enum { MOST_DIGITS = 16 };

/* As text, or null if it is the default. */
static const char *unusual_value(const OptionInfo *option, char digits[MOST_DIGITS]) {
    if (option->kind == OPTION_TEXT)
        return *(const char *const *)((const char *)options() + option->offset);
    if (value_in(options(), option) == value_in(default_options(), option))
        return NULL;
    snprintf(digits, MOST_DIGITS, "%u", value_in(options(), option));
    return digits;
}

static bool carry_options(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
        char digits[MOST_DIGITS];
        const char *text = option->is_carried ? unusual_value(option, digits) : NULL;
        if (text)
            ir_set_string_attribute(function, option->name, text);
    }
    return false; /* no analysis reads these */
}

const IrPass pass_carry_options = {"weft-carry-options", NULL, carry_options, true};

Options options_of(LLVMValueRef function) {
    Options all = *options();
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
        const char *text = option->is_carried ? ir_string_attribute(function, option->name) : NULL;
        unsigned long value = text ? strtoul(text, NULL, 10) : 0;
        void *field = (char *)&all + option->offset;
        if (text && option->kind == OPTION_TEXT)
            *(const char **)field = text;
        else if (text && option->kind == OPTION_SWITCH)
            *(bool *)field = value != 0;
        else if (text && value <= option->maximum)
            *(unsigned *)field = (unsigned)value;
    }
    return all;
}
