/* A pointer that a loop loads under a condition, as in `if (near) s->force[j] += f`, cannot be
 * loaded ahead of it: the source might never read there. But once an earlier run of the loop has,
 * it is *familiar*, and stays readable for as long as nothing is freed. */
#pragma once

#include "plan/plan.h"

#include "depend/loops.h"

/* The outermost loop around the plan's throughout which a load, once made, can be repeated; or
 * null.
 */
IrLoop *loop_that_keeps_familiar(const Plan *plan, LLVMValueRef load);
