/* Read a plan back from the text that plan_print makes, so that a pass can be tested alone.
 *
 * The text does not hold LLVM's IR. So inputs and callees are unknown values, any two accesses may
 * overlap, and nothing `is_original`. */
#pragma once

#include "plan/plan.h"

/* Reads the first plan from line `*next` on, and moves `*next` past it. `plan` needs its arena,
 * context and function, where stand-ins for LLVM's values are put.
 *
 * Returns null, or what is wrong and on which line. The flow is then analyzed, but the plan is not
 * yet validated. If only comments were left, it has no blocks. */
const char *plan_read(Plan *plan, StringVec lines, unsigned *next);
