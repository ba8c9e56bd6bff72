/* Estimate how often each block runs, from branch probabilities and expected trip counts. */
#include "plan/flow.h"

#include <math.h>

/* A divergent loop runs as long as its slowest lane. Neighbouring iterations tend to be alike, so
 * that grows slowly with the lane count. */
static double expected_trips(const Block *header, unsigned lanes) {
    return header->trips * (header->heads_divergent_loop ? pow(lanes, 0.13) : 1);
}

static bool leads_to_divergent_loop(const Block *block) {
    for (unsigned steps = 0; steps < 3 && !is_header(block) && successor_count(block) == 1; steps++)
        block = block->successors[0];
    return is_header(block) && block->heads_divergent_loop;
}

/* For the same reason, lanes count as fewer independent chances than there are. Whether any enters
 * a loop is a part of how long the slowest takes, which must not be counted twice. */
double chance_of_first_successor(const Block *block, unsigned lanes) {
    enum { TYPICAL_LANES = 16 };
    if (block->is_guard && leads_to_divergent_loop(block->successors[0]))
        lanes = TYPICAL_LANES;
    return block->is_guard ? 1 - pow(1 - block->probability, cbrt(lanes)) : block->probability;
}

static double share_of_edge(const Block *block, unsigned side, unsigned lanes) {
    if (!block->condition || !region_contains(block->region, block->successors[!side]))
        return 1;
    double chance = chance_of_first_successor(block, lanes);
    return side == 0 ? chance : 1 - chance;
}

double *plan_estimate_frequencies(const Plan *plan, unsigned lanes) {
    double *frequency = NEW_ARRAY(plan->arena, double, plan->block_count);
    frequency[plan->entry->id] = 1;
    vec_each (block, plan->blocks) {
        if (is_header(block))
            frequency[block->id] *= expected_trips(block, lanes);
        for (unsigned side = 0; side < successor_count(block) && !is_latch(block); side++) {
            Block *successor = block->successors[side];
            Region *left = outermost_region_left(block, successor);
            frequency[successor->id] +=
                left ? frequency[left->preheader->id] / left->exits.count
                     : frequency[block->id] * share_of_edge(block, side, lanes);
        }
    }
    return frequency;
}
