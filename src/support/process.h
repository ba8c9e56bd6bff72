/* Other programs, whose output is wanted. */
#pragma once

#include "support/text.h"

typedef struct {
    void (*see_line)(void *state, char *line); /* null leaves standard output as it is */
    void *state;
    Text *errors; /* null leaves standard error as it is */
} ProcessOutput;

/* Runs a command, which ends in a null word, from the PATH. Returns its status as a shell gives
 * it; or -1 if it did not start, and errno says why. */
int process_run(const char *const *command, ProcessOutput output);
