/* The driver's own errors and warnings. */
#include "driver/core/driver.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static void say(const char *severity, const char *format, va_list arguments) {
    fprintf(stderr, "%s: %s: ", program_invocation_short_name, severity);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void driver_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("error", format, arguments);
    va_end(arguments);
    exit(1);
}

void driver_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("warning", format, arguments);
    va_end(arguments);
}
