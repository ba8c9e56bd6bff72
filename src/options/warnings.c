#include "options/warnings.h"

#include "support/text.h"

#include <string.h>

const WarningInfo warning_table[WARNING_COUNT] = {
#define WARNING(id, name, help) {name, help},
#include "options/warnings.def"
#undef WARNING
};

typedef enum { MAKE_ERROR, UNMAKE_ERROR, DISABLE, ENABLE, UNRELATED } Effect;

/* What the flag at the start of `flags` does to `warning`. */
static Effect effect_of(const char *flags, Warning warning) {
    static const char *const prefixes[] = {"-Werror=", "-Wno-error=", "-Wno-", "-W"};
    const char *names[] = {warning_table[warning].name, "weft"};
    for (Effect effect = 0; effect < UNRELATED; effect++) {
        const char *name = string_after(flags, prefixes[effect]);
        for (unsigned i = 0; name && i < COUNT_OF(names); i++) {
            const char *rest = string_after(name, names[i]);
            if (rest && (*rest == '\0' || *rest == ','))
                return effect;
        }
    }
    return UNRELATED;
}

bool is_weft_warning_flag(const char *argument) {
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (effect_of(argument, warning) != UNRELATED)
            return true;
    return false;
}

Severity warning_severity(const char *flags, Warning warning) {
    bool enabled = true, error = false, silenced = false;
    for (const char *flag = flags; flag && *flag;) {
        size_t length = strcspn(flag, ",");
        silenced |= length == 2 && string_after(flag, "-w");
        Effect effect = effect_of(flag, warning);
        if (effect == MAKE_ERROR || effect == UNMAKE_ERROR)
            error = effect == MAKE_ERROR;
        if (effect == MAKE_ERROR || effect == DISABLE || effect == ENABLE)
            enabled = effect != DISABLE;
        flag += length + (flag[length] == ',');
    }
    if (!enabled || silenced)
        return SEVERITY_IGNORED;
    return error ? SEVERITY_ERROR : SEVERITY_WARNING;
}
