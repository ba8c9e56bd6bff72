/* Whether an innermost loop is faster in segments (vectorize/segment/motion.h). */
#pragma once

#include "vectorize/judge/verdict.h"

/* For a loop that has been judged as it stands. Tries it on a copy of the function, and counts that
 * in `trials`. */
bool gains_by_segments(const Verdict *whole, unsigned *trials);

/* Returns the header of the loop that is left to vectorize. */
LLVMBasicBlockRef run_in_segments(Analyses *analyses, IrLoop *loop);
