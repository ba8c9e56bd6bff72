/* One scale for what passes weigh before a layout is chosen: simple instructions, for one register
 * of lanes. The figures are round ones that were fitted to bench/ on Zen 3 and Zen 4. */
#pragma once

#include "plan/plan.h"

enum {
    SLOW_WORK = 8,   /* a division or a root */
    HEAVY_WORK = 10, /* at least: a call, a masked store, or a load that may go lane by lane */
};

/* If it runs under a mask. What is scalar or only passes a value on counts nothing. */
unsigned work_of(const Plan *plan, const Inst *inst);

/* What a select or a masked instruction would save if all lanes were known to be on. */
unsigned work_of_masking(const Inst *inst);
