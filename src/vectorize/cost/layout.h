/* How the lanes lie in registers. */
#pragma once

#include "plan/plan.h"

/* Each varying value is `parts` vectors of `width` lanes. */
typedef struct {
    unsigned width, parts;
} Layout;

static inline unsigned lanes_of(Layout layout) {
    return layout.width * layout.parts;
}

/* Whether a cast takes the even lanes first, as pair_lanes.c describes. */
static inline bool pairs_lanes(const Plan *plan, const Inst *inst, Layout layout) {
    return inst->flags & PAIRED_LANES && 32 * layout.width >= plan->machine.vector_bits;
}
