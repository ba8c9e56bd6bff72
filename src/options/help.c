/* Weft's part of --help. packaging/ makes the manual pages and completion from it. */
#include "options/options.h"
#include "options/warnings.h"

/* The variables that stand for no flag. */
static const struct {
    const char *name, *help;
} variables[] = {
    {"WEFT_CLANG", "The clang to run, instead of clang-" WEFT_LLVM_MAJOR},
    {"WEFT_FLANG", "The flang that weftfc runs, instead of flang-" WEFT_LLVM_MAJOR},
    {"WEFT_ONNXRUNTIME", "The path of another libonnxruntime.so, for -fprofile-ml-use"},
};

static void append_help_entry(Text *help, const char *spelling, const char *meaning) {
    text_printf(help, "  %s\n%26s%s\n", spelling, "", meaning);
}

void options_append_help(Text *help) {
    text_append(help, "WEFT OPTIONS:\n");
    for (unsigned i = 0; i < option_count; i++) {
        const OptionInfo *option = &option_table[i];
        if (!(option->flag || option->usage) || !option->help)
            continue;
        Text spelling = text_new(help->arena);
        text_printf(&spelling, "%s%s", option->flag ?: option->usage, option->placeholder ?: "");
        if (option->negation)
            text_printf(&spelling, ", %s", option->negation);
        if (option->variable)
            text_printf(&spelling, " (or %s)", option->variable);
        append_help_entry(help, text_string(&spelling), option->help);
    }
    text_append(help, "\nWEFT WARNINGS (-Wno-NAME, -Werror=NAME; `weft` names them all):\n");
    for (unsigned i = 0; i < WARNING_COUNT; i++)
        append_help_entry(help, arena_format(help->arena, "-W%s", warning_table[i].name),
                          warning_table[i].help);
    text_append(help, "\nWEFT ENVIRONMENT:\n");
    for (unsigned i = 0; i < COUNT_OF(variables); i++)
        append_help_entry(help, variables[i].name, variables[i].help);
}
