/* What may be concluded from an inner loop's bound.
 *
 * A bound is only a bound. A loop that can leave early may have one that it never meets, such as
 * SIZE_MAX for "no limit", and the formula for its trips means nothing where its guard skips it. */
#pragma once

#include "depend/loops.h"
#include "plan/flow.h"

/* LLVM's loop for the one that `header` heads; null if a pass has made it. */
IrLoop *source_loop_of(const Plan *plan, const Block *header);

/* Whether a counter that moves by `step`, 1 or -1, without wrapping, is sure to start short of
 * `bound`, or at it if that is allowed. If not, it may be moving away. Both values must come from
 * before the loop. */
bool starts_short_of(const Plan *plan, const Region *region, const Inst *start, const Inst *bound,
                     int64_t step, bool may_start_at_it);

/* Whether the source has no way out of the loop but one. */
bool has_one_exit(const Plan *plan, const Region *region);
