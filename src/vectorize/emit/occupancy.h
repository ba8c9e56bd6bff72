/* Give up on a vector loop whose inner loops keep too few lanes busy.
 *
 * Only the data can tell. So the loop keeps a balance of the cycles that it has saved over scalar
 * code, by the cost model's figures for one trip of each inner loop. If that turns negative, the
 * scalar loop takes the remaining iterations; and after a short loop, its next few runs too. */
#pragma once

#include "vectorize/emit/emitter.h"
#include "vectorize/judge/verdict.h"

/* Whether lanes each stream through a row of their own in a divergent loop. That is where scalar
 * code does best against the estimate: its loads are cheap, and short rows run side by side. */
bool walks_ragged_rows(Plan *plan, const Region *region);

/* Null if no lane is ever idle in an inner loop, or if one busy lane is enough. */
Occupancy *plan_occupancy(const Verdict *verdict, const Stage *stage);

/* In the order in which they run. The first goes ahead of the stage, the next two at the end of an
 * inner loop's trip and of a vector, and the last after the stage. */
void emit_pause(Emitter *e, Occupancy *occupancy, LLVMValueRef trips, LLVMBasicBlockRef scalar);
void emit_tally(Emitter *e, const Region *region);
LLVMValueRef emit_is_worth_going_on(Emitter *e, LLVMValueRef done, LLVMValueRef trips);
void emit_giving_up(Emitter *e, LLVMValueRef progress, LLVMValueRef trips,
                    LLVMBasicBlockRef scalar);
