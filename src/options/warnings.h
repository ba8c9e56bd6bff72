/* Weft's own warnings, as listed in warnings.def. They are kept apart from clang's so that a plain
 * -Werror never fails a build that passes with clang. */
#pragma once

#include <stdbool.h>

typedef enum {
#define WARNING(id, name, help) WARNING_##id,
#include "options/warnings.def"
#undef WARNING
    WARNING_COUNT
} Warning;

typedef struct {
    const char *name, *help;
} WarningInfo;

extern const WarningInfo warning_table[WARNING_COUNT];

typedef enum { SEVERITY_IGNORED, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* Whether a driver argument is a -W flag for one of these warnings. */
bool is_weft_warning_flag(const char *argument);

/* Applies the flags, a list with commas or null, from left to right. */
Severity warning_severity(const char *flags, Warning warning);
