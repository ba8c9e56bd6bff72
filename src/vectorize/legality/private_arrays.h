#pragma once

#include "plan/plan.h"

/* Whether a pointer is into an array of one iteration's own; or into any of several, as when two
 * rows take turns. */
bool is_private(const Plan *plan, LLVMValueRef pointer);
