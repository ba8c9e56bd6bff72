/* Make a second version of a part of a plan. */
#pragma once

#include "plan/plan.h"

/* Copies `blocks`, with `known` standing in for `unknown`, which may be null. They are entered only
 * at the first, which has no phis. Returns their copies, which no edge leads to yet.
 *
 * Values that are used after the blocks now travel in variables, so the plan needs its flow
 * analyzed and its variables promoted. */
BlockVec plan_copy_blocks(Plan *plan, BlockVec blocks, Inst *unknown, Inst *known);

/* The same for blocks that `test` jumps to: it now takes the copies if `condition` holds. */
BlockVec plan_add_version(Plan *plan, Block *test, BlockVec blocks, Inst *condition,
                          double probability);

/* The blocks from `first` to `last` in the plan's order, if they have at most `limit` instructions,
 * are entered only at the first, and none but the last leaves the loop that it is in. */
bool plan_take_blocks(Plan *plan, const Block *first, const Block *last, unsigned limit,
                      BlockVec *blocks);

/* The same for a loop. They start with a new block, which its preheader then jumps to. */
bool plan_take_loop(Plan *plan, const Region *loop, unsigned limit, BlockVec *blocks);
