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
    return inst->flags & PAIRED_LANES &&
           (32 * layout.width >= plan->machine.vector_bits || 32 * layout.width >= NARROW_BITS);
}

/* Whether any value takes a register of WIDE_BITS. */
static inline bool is_wide(const Plan *plan, Layout layout) {
    if (plan->machine.vector_bits < WIDE_BITS || plan->form != FORM_LINEAR)
        return false;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (is_varying(inst) && !type_is_void(inst->type) &&
                type_bits(plan, inst->type) * layout.width > NARROW_BITS)
                return true;
    return false;
}

/* Of the registers in which the target's own instructions take one part of such elements. */
static inline unsigned short_register_bits(const Plan *plan, unsigned element_bits, Layout layout) {
    unsigned bits = element_bits * layout.width;
    bits = bits < plan->machine.vector_bits ? bits : plan->machine.vector_bits;
    return bits < 128 ? 128 : bits < plan->machine.short_bits ? bits : plan->machine.short_bits;
}
