/* Weft's vectorizer, as passes over LLVM IR. */
#pragma once

#include "bridge/loops.h"
#include "support/arena.h"

extern const IrPass pass_vectorize;
extern const IrPass pass_vectorize_directed; /* only the loops that a directive asks for */

/* Why the first would not take this very loop, or null if it would. The loop is in a scratch
 * function, which may be changed. */
const char *find_obstacle(Arena *arena, Analyses *analyses, IrLoop *loop);
