#pragma once

#include "vectorize/ordered/split.h"

/* Finds all that the back runs, and which values it takes from the front instead of computing them
 * again. The front then computes those. */
void choose_back(Split *split, bool needs_index);

/* Whether the back of a queue has accesses that skip from one hit to the next. */
bool has_scattered_back(const Split *split);

/* Whether a header phi passes from one run of the back to the next. */
bool is_carried_by_back(const Split *split, LLVMValueRef phi);

static inline bool has_light_back(const Split *split) {
    enum { LIGHT_INSTRUCTIONS = 24 };
    return split->back.needed.count < LIGHT_INSTRUCTIONS;
}

/* Whether a queue does better to mark its hits than to pack them. */
bool suits_marks(const Split *split);
