#pragma once

#include "plan/plan.h"

/* Whether a value is computed from something loaded, which may never have been set
 * (depend/unset.h). */
bool may_be_unset(const Inst *value);
