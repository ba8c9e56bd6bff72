/* Where in a plan a watch (watches.h) can stand: ahead of its load, and of all that lasts. */
#pragma once

#include "plan/builder.h"
#include "vectorize/legality/watches.h"

enum { MAX_ADDRESS_DEPTH = 8 };

/* Whether its low 32 bits follow from those of its operands. */
bool keeps_low_bits(const Plan *plan, const Inst *inst);

/* Whether those of a value can be had at a place, within MAX_ADDRESS_DEPTH less `depth` such steps.
 */
bool is_known_at(const Inst *value, const Builder *place, unsigned depth);

/* At the load, or ahead of the inner loops in which its address stays the same. If that is too
 * late: at the last place that all iterations pass before they change anything. */
Builder place_for_watch(Plan *plan, Inst *load);

/* Whether a finished plan can be left at each of its watches with nothing to undo. */
bool can_leave_at_watches(const Plan *plan, WatchVec watches);
