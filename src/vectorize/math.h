/* What the vectorizer knows about the C math library. */
#pragma once

#include "plan/plan.h"

/* Whether an instruction calls a math function whose only effect is to set errno, or the intrinsic
 * that stands for one under -fno-math-errno. */
bool is_math_call(const Plan *plan, LLVMValueRef inst);
