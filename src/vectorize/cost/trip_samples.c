#include "vectorize/cost/trip_samples.h"

#include "depend/loops.h"
#include "formats/loop_properties.h"

/* These are guesses. */
enum {
    TYPICAL_TRIPS = 250,
    LONGEST_BURIED_LOOP = 48,
    LONGEST_RAGGED_ROW = 24,
    SHORTEST_ROUND = 12,
    SAMPLES = 96, /* consecutive counts, so that every remainder has its share */
};

static bool is_loaded_in(const IrLoop *loop, Scev *count, unsigned *budget) {
    if (scev_value(count))
        return is_in(loop, scev_value(count));
    for (unsigned i = 0; i < scev_operand_count(count) && spend(budget); i++)
        if (is_loaded_in(loop, scev_operand(count, i), budget))
            return true;
    return false;
}

bool is_ragged(const Plan *plan) {
    const IrLoop *parent = ir_loop_parent(plan->loop);
    return parent && ir_loop_child_count(plan->loop) == 0 && plan->back_edges &&
           !loop_id_property(ir_loop_id(parent), LOOP_ROUNDS) &&
           is_loaded_in(parent, plan->back_edges, &(unsigned){EXPRESSION_BUDGET});
}

/* With two loops around it and more inside, a long loop would make a nest that never ends. */
static bool is_buried(const Plan *plan, const Request *request) {
    const IrLoop *parent = ir_loop_parent(plan->loop);
    return !is_directed(request) && ir_loop_child_count(plan->loop) > 0 && parent &&
           ir_loop_parent(parent);
}

bool is_short_round(const Plan *plan) {
    const IrLoop *rounds = ir_loop_parent(plan->loop);
    return rounds && ir_loop_parent(rounds) && loop_id_property(ir_loop_id(plan->loop), LOOP_QUEUE);
}

static void add(const Plan *plan, TripSamples *samples, uint64_t trips) {
    vec_push(plan->arena, &samples->trips, trips);
    samples->iterations += (double)trips;
}

/* An unknown trip count is usually long, but a short one must not be ruinous; and the reverse. */
TripSamples sample_trips(const Plan *plan, const Request *request) {
    TripSamples samples = {0};
    int64_t least, greatest;
    bool has_range =
        scev_signed_range(plan->evolution, plan->back_edges, &least, &greatest) && least >= 0;
    bool is_constant = has_range && scev_kind(plan->back_edges) == SCEV_CONSTANT;
    uint64_t typical = is_constant ? (uint64_t)greatest + 1 : request->typical_trips;
    if (!is_constant && request->has_mean_trips) {
        uint64_t spread = typical < SAMPLES ? typical / 2 : SAMPLES / 2;
        for (uint64_t trips = typical - spread; trips <= typical + spread; trips++)
            add(plan, &samples, trips);
        return samples;
    }
    if (typical) {
        add(plan, &samples, typical - !plan->ends_at_latch);
        samples.iterations = (double)typical;
        return samples;
    }
    uint64_t most = has_range && greatest < TYPICAL_TRIPS ? (uint64_t)greatest + 1
                    : is_buried(plan, request)            ? LONGEST_BURIED_LOOP
                                                          : 0;
    if (!most && is_short_round(plan)) {
        for (unsigned i = 0; i < SAMPLES / 2; i++)
            add(plan, &samples, SHORTEST_ROUND + i);
        add(plan, &samples, TYPICAL_TRIPS);
        return samples;
    }
    if (!most && is_ragged(plan)) {
        for (unsigned i = 0; i < SAMPLES; i++)
            add(plan, &samples, 1 + i % LONGEST_RAGGED_ROW);
        add(plan, &samples, TYPICAL_TRIPS);
        return samples;
    }
    for (unsigned i = 1; i <= (most ?: SAMPLES); i++) {
        add(plan, &samples, i);
        if (!most) {
            add(plan, &samples, TYPICAL_TRIPS + i);
            add(plan, &samples, 4 * TYPICAL_TRIPS + i);
        }
    }
    return samples;
}
