/* What the vectorizer knows about the C math library. */
#pragma once

#include "plan/plan.h"

/* Whether an instruction calls a math function whose only effect is to set errno, or is what
 * stands for one under -fno-math-errno. */
bool is_math_call(const Plan *plan, LLVMValueRef inst);
bool is_math_inst(const Plan *plan, const Inst *inst); /* the same, of one in a plan */

/* Rewrites the loop's calls of sincos as sin and cos. Returns whether there were any. */
bool split_sincos(Arena *arena, Analyses *analyses, IrLoop *loop);
