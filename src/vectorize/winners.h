/* Loops that have won, and wait to be emitted. Emitting one makes the whole function's analyses
 * stale, so in a function with many loops several are emitted together. */
#pragma once

#include "vectorize/judge/verdict.h"

typedef struct {
    Verdict verdict;
    Skeleton *skeleton;
} Winner;

typedef struct {
    Arena *arena;
    VEC(Winner) waiting;
} Winners;

/* Takes over the verdict and its arena. */
void add_winner(Winners *winners, const Verdict *verdict);

/* Whether the latest may wait while other loops are judged. If so, it is made ready for that. */
bool let_winner_wait(Winners *winners);

/* Whether a plan that waits may use values of `loop`, which must then stay as it is. */
bool winners_depend_on(const Winners *winners, const IrLoop *loop);

void emit_winners(Winners *winners); /* renews the function's analyses, if there are any */
