#include "vectorize/choose/occupancy.h"

#include "vectorize/analysis/affine.h"

#include <math.h>

/* The balance starts with what so many trips could lose, so that a few unlucky ones do not count.
 */
enum { TRIPS_FORGIVEN = 32, SAMPLES_FORGIVEN = 4 };
static const double TOLERATED_LOSS = 1.2;

bool walks_ragged_rows(Plan *plan, const Region *region) {
    InstVec insts = is_divergent(region) ? region_memory_insts(plan, region) : (InstVec){0};
    vec_each (load, insts) {
        int64_t step;
        if (load->op == OP_LOAD && load->access.kind == ACCESS_INDEXED &&
            find_step(plan, region, operand(load, 1), &step) && step == 0 &&
            find_step(plan, region, operand(load, 0), &step) && step != 0)
            return true;
    }
    return false;
}

static int64_t in_units(double cycles) {
    return 1 + (int64_t)(cycles * UNITS_A_CYCLE);
}

Occupancy *plan_occupancy(const Verdict *verdict, const Stage *stage) {
    Plan *plan = stage->plan;
    Occupancy *occupancy = NEW(plan->arena, Occupancy);
    Map vector_cycles = {0};
    estimate_cycles(plan, stage->layout, &vector_cycles);
    bool trusts_misses = true; /* that the estimate charges for the ends of scalar loops */
    vec_each (region, plan->regions) {
        LLVMBasicBlockRef origin = region->header->origin;
        const LoopCycles *scalar = origin ? map_get(&verdict->inner_cycles, origin) : NULL;
        if (!scalar)
            continue;
        /* LLVM may vectorize that loop in the scalar copy. */
        const LevelGain *inner =
            verdict->inner_gains ? map_get(verdict->inner_gains, origin) : NULL;
        bool is_ragged = walks_ragged_rows(plan, region);
        double each = is_ragged ? scalar->overlapped_trip : scalar->trip;
        each /= inner ? fmax(1, inner->gain) : 1;
        trusts_misses &= !is_ragged && is_divergent(region);
        double all = ((const LoopCycles *)map_get(&vector_cycles, origin))->trip;
        Rate *rate = NEW(plan->arena, Rate);
        *rate = (Rate){in_units(each), in_units(all)};
        map_put(plan->arena, &occupancy->rates, region->header, rate);
        if (busy_lanes(region))
            occupancy->worst_loss = fmax(occupancy->worst_loss, all / fmax(each, 0.1));
        int64_t forgiven =
            is_divergent(region) ? SAMPLES_FORGIVEN * SAMPLE_PERIOD : TRIPS_FORGIVEN * rate->vector;
        occupancy->allowance = forgiven > occupancy->allowance ? forgiven : occupancy->allowance;
    }

    LLVMBasicBlockRef outermost = ir_loop_header(plan->loop);
    const LoopCycles *scalar = map_get(&verdict->inner_cycles, outermost);
    const LoopCycles *vector = map_get(&vector_cycles, outermost);
    double each = trusts_misses ? scalar->trip : scalar->overlapped_trip;
    occupancy->saved_outside = in_units(fmax(0, each * lanes_of(stage->layout) - vector->trip));
    return occupancy->worst_loss > TOLERATED_LOSS ? occupancy : NULL;
}
