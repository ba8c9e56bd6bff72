/* Divergence analysis: how each value differs from lane to lane. */
#pragma once

#include "plan/plan.h"

/* Finds every instruction's shape, and the joins and loops where lanes part or meet. */
void analyze_shapes(Plan *plan);

static inline bool has_divergent_branch(const Block *block) {
    return block->condition && !is_uniform(block->condition);
}

static inline bool is_divergent(const Region *region) {
    return region->header->heads_divergent_loop;
}

static inline bool has_divergent_loop(const Plan *plan) {
    vec_each (region, plan->regions)
        if (is_divergent(region))
            return true;
    return false;
}

/* How a strided value moves from one lane to the next; 0 for a uniform one. */
static inline int64_t stride_of(const Inst *inst) {
    return inst->shape.kind == SHAPE_STRIDED ? inst->shape.stride : 0;
}
