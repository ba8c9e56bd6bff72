/* LLVM loads a field early if that cannot fault, even where the source would not look at it. Such
 * a value may never have been set, and Valgrind objects to a branch on it, frozen or not. */
#pragma once

#include "plan/plan.h"

/* Whether a value is computed from something loaded. */
bool may_be_unset(const Inst *value);
