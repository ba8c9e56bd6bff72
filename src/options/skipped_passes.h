/* -fweft-skip-pass=, over the list in passes.def. */
#pragma once

#include "options/options.h"

bool is_skipped(const Options *options, const char *pass);

/* Returns null, or why one of these names, which commas divide, cannot be skipped. */
const char *objection_to_skipping(Arena *arena, const char *names);

/* A line for each optional pass: its name, blanks, and what it does. */
void append_optional_passes(Text *help);
