/* What the fuzz targets share. docs/fuzzing.md says how to run them. */
#pragma once

#include "support/text.h"

#include <assert.h>

/* Each target defines this. It checks its properties with assert. The input ends in a null byte,
 * and may hold others. */
void fuzz(Arena *arena, const Text *input);

/* Targets run in a scratch folder. This writes a file there, and returns its name. */
const char *scratch_file(const char *name, const char *bytes, size_t length);

/* Whether the text is safe for a terminal: no control character but tabs and line feeds. */
bool is_printable(const char *text);
