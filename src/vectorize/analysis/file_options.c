#include "vectorize/analysis/file_options.h"

#include "bridge/ir.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned value_in(const Options *all, const OptionInfo *option) {
    const void *field = (const char *)all + option->offset;
    return option->kind == OPTION_SWITCH ? *(const bool *)field : *(const unsigned *)field;
}

static bool carry_options(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
        if (!option->is_carried ||
            value_in(options(), option) == value_in(default_options(), option))
            continue;
        char text[16];
        snprintf(text, sizeof text, "%u", value_in(options(), option));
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
        if (text && option->kind == OPTION_SWITCH)
            *(bool *)field = value != 0;
        else if (text && value <= option->maximum)
            *(unsigned *)field = (unsigned)value;
    }
    return all;
}
