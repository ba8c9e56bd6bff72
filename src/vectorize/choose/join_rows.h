#pragma once

#include "vectorize/choose/levels.h"

/* Lets a loop run on through the iterations of the one around it, if it can and that gains. The
 * function's scalar evolution is then out of date. */
bool join_rows(Levels *levels, IrLoop *loop, bool takes_unasked);
