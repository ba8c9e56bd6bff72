/* Vectors for a loop that may fail: by `assert`, `abort`, `exit`, `stop` or `throw`. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Whether a loop that was refused would gain by rounds. It is tried on a copy of the function. */
bool gains_by_rounds(const Verdict *refused, unsigned *copied);

/* The loop then holds another, which has no such exits and is to be vectorized. The analyses are
 * renewed. */
void add_rounds(Analyses *analyses, IrLoop *loop);
