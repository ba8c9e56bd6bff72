/* With no directive, a loop is vectorized only if that beats every other way to run its nest. */
#pragma once

#include "vectorize/verdict.h"

/* What vectorizing each loop of a function would gain, by header, as far as it has been needed. */
typedef struct {
    Arena *arena;
    Analyses *analyses;
    Map gains;
} Contest;

/* Whether Weft looks at a loop that no directive asks it to. */
bool may_take_unasked(IrLoop *loop);

/* Refuses the verdict's plan unless it wins. */
void hold_contest(Contest *contest, Verdict *verdict);
