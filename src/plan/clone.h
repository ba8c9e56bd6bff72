#pragma once

#include "plan/plan.h"

/* A plan in the same arena, with the same ids, that passes can rewrite apart from this one. The
 * flow must be analyzed. Values from outside the loop never change, so the two share them. */
Plan *plan_clone(const Plan *plan);
