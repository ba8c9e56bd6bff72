/* The cost of a loop that is LLVM IR already, in the units of a plan's. */
#pragma once

#include "plan/plan.h"

bool has_vectors(const IrLoop *loop);

/* Cycles for one trip of an innermost loop. `plan` is any that is for the same machine. */
double estimate_ir_cycles(const Plan *plan, const IrLoop *loop);
