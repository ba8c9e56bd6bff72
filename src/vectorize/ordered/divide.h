#pragma once

#include "vectorize/ordered/rare.h"
#include "vectorize/ordered/split.h"

/* Null if no way can suit the loop. */
const Body *read_whole_body(Arena *arena, Analyses *analyses, IrLoop *loop);

/* Null if `whole` is, or if the loop is not of that kind. Neither of these changes anything. */
Split *divide_loop(const Body *whole, Way way);
