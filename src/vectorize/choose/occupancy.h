/* Work out the rates by which a vector loop keeps its balance (emit/occupancy.h). */
#pragma once

#include "vectorize/emit/occupancy.h"
#include "vectorize/judge/verdict.h"

/* Whether lanes each stream through a row of their own in a divergent loop. That is where scalar
 * code does best against the estimate: its loads are cheap, and short rows run side by side. */
bool walks_ragged_rows(Plan *plan, const Region *region);

/* Null if no lane is ever idle in an inner loop, or if one busy lane is enough. */
Occupancy *plan_occupancy(const Verdict *verdict, const Stage *stage);
