#pragma once

#include "plan/plan.h"

/* As text that read.h can read back. The flow must be analyzed. What the plan only points at in
 * LLVM's IR is left out, or named in a comment. */
void plan_print(const Plan *plan, Text *out);
