/* General rewrites of a plan's SSA form. */
#pragma once

#include "plan/plan.h"

/* Folds, merges repeated computations and removes dead ones. The flow must be analyzed. */
void plan_simplify(Plan *plan);

void plan_remove_dead_code(Plan *plan);

/* Turns reads and writes of variables into phis. A write now holds for all lanes. */
void plan_promote_variables(Plan *plan);

/* Routes each use of a value from outside its region through an escape, so that the use can have
 * a shape of its own. A phi fed straight from an exit needs none. */
void plan_mark_escapes(Plan *plan);

/* Makes a value available at `first`, if it comes later in the same block. False if it is not pure,
 * or made from something later that is not. */
bool hoist_before(Inst *value, Inst *first);
