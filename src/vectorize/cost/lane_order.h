/* Pairs, such as complex numbers, come apart with no shuffle between the halves of a register if
 * the lanes may be in another order than the iterations. The cost model and the emitter both ask.
 */
#pragma once

#include "vectorize/cost/layout.h"

/* The size in bytes of the fields of the pairs that the lanes are ordered for; or 0. */
unsigned size_of_mixed_pairs(const Plan *plan, Layout layout);

/* Which of a part's iterations a lane then runs. */
unsigned iteration_in_lane(unsigned field_bytes, unsigned width, unsigned lane);
