/* The options of the `taffo` driver, so that its makefiles move over. */
#include "driver/dialects/translate.h"
#include "options/options.h"

#include <string.h>

typedef struct {
    const char *owner; /* the flag that hands it to a stage; "" for the driver's own */
    const char *name;
    bool takes_value;
    const char *option; /* Weft's; null if Weft has no need of it */
    const char *value;  /* for the option, where the flag takes none */
    const char *excuse; /* why it is ignored, where that may matter */
} TaffoFlag;

static const char only_fixed[] = "Weft chooses only between fixed point and the original type";
static const char no_search[] = "Weft does not search among formats by their estimated speed";

static const TaffoFlag flags[] = {
    {"", "-float-output", true, "weft-precision-float-output", NULL, NULL},
    {"", "-enable-err", false, "weft-precision-errors", "stderr", NULL},
    {"", "-err-out", true, "weft-precision-errors", NULL, NULL},
    {"", "-temp-dir", true, "weft-precision-temp-dir", NULL, NULL},
    {"", "-debug-taffo", false, "weft-precision-print", "errors", NULL},
    {"", "-no-mem2reg", false, NULL, NULL, NULL},
    {"", "-disable-vra", false, NULL, NULL, "no value is converted without a proof of its range"},
    {"", "-time-profile-file", true, NULL, NULL, "use -ftime-trace"},
    {"", "-feedback", false, NULL, NULL, no_search},
    {"", "-pe-model", true, NULL, NULL, no_search},
    {"", "-mixedmode", false, NULL, NULL, no_search},
    {"", "-costmodel", true, NULL, NULL, no_search},
    {"", "-instructionset", true, NULL, NULL, no_search},
    {"-Xinit", "-manualclone", false, "weft-precision-clone-annotated", "true", NULL},
    {"-Xvra", "-propagate-all", false, NULL, NULL, NULL},
    {"-Xvra", "-unroll", true, NULL, NULL, NULL},
    {"-Xvra", "-max-unroll", true, "weft-precision-max-unroll", NULL, NULL},
    {"-Xdta", "-totalbits", true, "weft-precision-bits", NULL, NULL},
    {"-Xdta", "-maxtotalbits", true, "weft-precision-max-bits", NULL, NULL},
    {"-Xdta", "-minfractbits", true, "weft-precision-min-fraction", NULL, NULL},
    {"-Xdta", "-similarbits", true, "weft-precision-similar-bits", NULL, NULL},
    {"-Xdta", "-notypemerge", false, "weft-precision-similar-bits", "0", NULL},
    {"-Xdta", "-dtastrategy", true, NULL, NULL, only_fixed},
    {"-Xdta", "-usefloat", true, NULL, NULL, only_fixed},
    {"-Xconversion", "-maxtotalbitsconv", true, NULL, NULL, NULL},
    {"-Xconversion", "-minquotientfrac", true, NULL, NULL, NULL},
    {"-Xerr", "-relerror", false, NULL, NULL, "bounds are absolute"},
    {"-Xerr", "-startonly", false, NULL, NULL, NULL},
    {"-Xerr", "-exactconst", false, NULL, NULL, NULL},
    {"-Xerr", "-sloppyaa", false, NULL, NULL, NULL},
    {"-Xerr", "-cmpthresh", true, NULL, NULL, NULL},
    {"-Xerr", "-recur", true, NULL, NULL, NULL},
};

static bool is_stage(const char *word) {
    for (unsigned i = 0; i < COUNT_OF(flags); i++)
        if (*word && string_equals(word, flags[i].owner))
            return true;
    return false;
}

static void apply(Invocation *invocation, const TaffoFlag *flag, const char *value) {
    if (flag->excuse && !(value && string_equals(value, "fixedpoint_only")))
        driver_warn("'%s' is ignored: %s", flag->name, flag->excuse);
    bool has_error_file = options()->precision_errors && string_equals(flag->name, "-enable-err");
    if (!flag->option || has_error_file)
        return;
    value = flag->value ?: value;
    const char *problem = option_set(invocation->arena, option_named(flag->option), value);
    if (problem)
        driver_fail("invalid value '%s' for '%s': %s", value, flag->name, problem);
    set_option(invocation, flag->option, value);
}

static bool take_named(Invocation *invocation, const char *owner, const char *word) {
    for (unsigned i = 0; i < COUNT_OF(flags); i++) {
        const TaffoFlag *flag = &flags[i];
        const char *rest = string_after(word + (*owner && string_after(word, "--")), flag->name);
        if (!string_equals(owner, flag->owner) || !rest || (*rest && *rest != '='))
            continue;
        if (flag->takes_value && !*rest)
            invocation->taffo.awaits_value = flag;
        else
            apply(invocation, flag, *rest ? rest + 1 : NULL);
        return true;
    }
    return false;
}

bool take_taffo_word(Invocation *invocation, const char *word) {
    const TaffoFlag *awaited = invocation->taffo.awaits_value;
    const char *stage = invocation->taffo.stage;
    invocation->taffo.stage = NULL;
    if (!stage && is_stage(word)) {
        invocation->taffo.stage = word;
    } else if (awaited && string_equals(awaited->owner, stage ?: "")) {
        invocation->taffo.awaits_value = NULL;
        apply(invocation, awaited, word);
    } else if (awaited) {
        finish_taffo_flags(invocation);
    } else if (stage && !take_named(invocation, stage, word)) {
        driver_warn("'%s %s' is ignored: Weft has no such option", stage, word);
    } else if (!stage) {
        bool asks_for_dump = options()->precision_tuning && string_equals(word, "-debug");
        return take_named(invocation, "", asks_for_dump ? "-debug-taffo" : word);
    }
    return true;
}

void finish_taffo_flags(const Invocation *invocation) {
    const TaffoFlag *awaited = invocation->taffo.awaits_value;
    if (awaited || invocation->taffo.stage)
        driver_fail("'%s' needs a value", awaited ? awaited->name : invocation->taffo.stage);
}
