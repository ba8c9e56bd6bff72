/* Make a second version of a part of a plan. */
#pragma once

#include "plan/plan.h"

/* Copies `blocks`, with `true` standing in for each of `truths`. They are entered only
 * at the first, which has no phis. Returns their copies, which no edge leads to yet.
 *
 * Values that are used after the blocks now travel in variables, so the plan needs its flow
 * analyzed and its variables promoted. */
BlockVec plan_copy_blocks(Plan *plan, BlockVec blocks, InstVec truths);
