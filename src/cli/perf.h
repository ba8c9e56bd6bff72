/* Linux's perf, as `weft profile` uses it. Each of these fails with a message if perf does. */
#pragma once

#include "viewer/program.h"

/* Returns the command's exit status, or 0 if the user has interrupted it. */
int perf_record(Arena *arena, const char *data, unsigned frequency, StringVec command);

/* Gives the programs with a report that were running, their loops charged with the samples. */
ProgramVec perf_read(Arena *arena, const char *data, RunProfile *profile);
