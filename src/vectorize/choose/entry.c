/* A few iterations are quickest as scalars: the tests ahead of a vector loop take time, and so do
 * the lanes of a masked vector that have nothing to do. */
#include "vectorize/choose/entry.h"

#include "depend/unset.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/choose/occupancy.h"
#include "vectorize/cost/carried.h"
#include "vectorize/emit/traps.h"

#include <math.h>

enum { FEW_TRIPS = 4, MOST_TRIPS_WITHHELD = 32 };
enum { LEAST_LANES_OF_NEST = 3 };   /* the processor overlaps two scalar iterations by itself */
enum { MOST_WITHHELD_BLINDLY = 8 }; /* where nothing tells how long the inner loops are */
static const double START_CYCLES = 10, STRAIGHT_START_CYCLES = 3, CHECK_CYCLES = 2,
                    TRAP_TEST_CYCLES = 20;
/* So that little is lost even if the estimate is wrong, and the vector loop gains nothing. */
static const double LEAST_WORK_FOR_START = 3;

static const double SHARE_AHEAD_OF_WATCH = 0.75;

/* With no branch and no inner loop there is little to prepare, and the estimate is close. */
static bool is_straight(const Plan *plan) {
    return ir_loop_block_count(plan->loop) == 1 && !plan->is_watchful;
}

/* The fewest iterations for which the last stage alone beats scalar code. */
static unsigned break_even(const Stage *last, double start, double vector, double scalar) {
    unsigned lanes = lanes_of(last->layout), trips = last->kind == STAGE_MASKED ? 1 : lanes;
    double least_work = is_straight(last->plan) ? 0 : LEAST_WORK_FOR_START * start;
    for (; trips < MOST_TRIPS_WITHHELD; trips++) {
        unsigned runs = (last->kind == STAGE_WHOLE ? trips : trips + lanes - 1) / lanes;
        unsigned left = last->kind == STAGE_WHOLE ? trips % lanes : 0;
        if (fmax(start + runs * vector + left * scalar, least_work) <= trips * scalar)
            break;
    }
    return trips;
}

/* That of the inner loop which takes the most time, if it is the same in all iterations. */
static Scev *find_inner_back_edges(const Verdict *verdict, const Plan *plan) {
    Scev *found = NULL;
    double most = 0;
    vec_each (region, plan->regions) {
        IrLoop *loop = source_loop_of(plan, region->header);
        const LoopCycles *cycles =
            loop ? map_get(&verdict->inner_cycles, ir_loop_header(loop)) : NULL;
        Scev *count = cycles ? back_edges_of_loop(plan->evolution, loop).exact : NULL;
        if (count && cycles->all > most && type_bits(plan, scev_type(count)) <= 64 &&
            scev_is_available_before(plan->evolution, count, plan->loop) &&
            !may_have_unset_trips(plan->analyses, loop, plan->loop)) {
            found = count;
            most = cycles->all;
        }
    }
    return found;
}

double cycles_to_test_traps(const Verdict *verdict) {
    const Plan *plan = verdict->plan;
    bool tests_traps = may_trap_anew(plan) && !verdict->request.is_variant;
    return TRAP_TEST_CYCLES * (tests_traps && !ir_loop_parent(plan->loop));
}

static void find_least_trips(const Verdict *verdict, const Stage *last, Entry *entry) {
    Plan *plan = last->plan;
    bool saves_branch =
        last->kind == STAGE_MASKED && plan->machine.mask_registers > 0 && is_ragged(plan);
    double start = (!is_straight(plan) ? START_CYCLES
                    : saves_branch     ? 0
                                       : STRAIGHT_START_CYCLES) +
                   cycles_to_settle(plan, last->layout) +
                   CHECK_CYCLES * weight_of_checks(verdict->dependences->checks) +
                   cycles_to_test_traps(verdict);
    if (plan->is_watchful) /* its first vector may be in vain */
        start += SHARE_AHEAD_OF_WATCH * estimate_cycles(plan, last->layout, NULL);
    unsigned usual =
        break_even(last, start, estimate_cycles(plan, last->layout, NULL), verdict->scalar_cost);
    unsigned light =
        break_even(last, start, estimate_light_cycles(plan, last->layout), verdict->light_cost);
    if (plan->regions.count > 0) {
        usual = (unsigned)fmax(usual, LEAST_LANES_OF_NEST);
        light = (unsigned)fmax(light, FEW_TRIPS + 1);
    }
    /* A loop that is reported as vectorized must be able to run so. */
    uint64_t most = back_edges_of_loop(plan->evolution, plan->loop).limit;
    if (most < MOST_TRIPS_WITHHELD)
        light = (unsigned)fmin(light, (double)most + plan->ends_at_latch);
    entry->least_trips = usual < light ? usual : light;
    entry->least_light_trips = light;
    entry->inner_back_edges = usual < light ? find_inner_back_edges(verdict, plan) : NULL;
    if (!entry->inner_back_edges)
        entry->least_trips = (unsigned)fmax(entry->least_trips, fmin(light, MOST_WITHHELD_BLINDLY));
}

/* Few lines may then be busy. The first vector is a loss, and with no loop around this one to learn
 * from that, only many lines make up for it. */
enum { LINES_FOR_TRIAL = 1024 };

static bool may_skip_scratch(const Verdict *verdict) {
    vec_each (area, verdict->dependences->scratch.areas)
        if (!area->always_writes)
            return true;
    return false;
}

void plan_entry(Verdict *verdict) {
    Candidate *winner = &verdict->candidates.items[0];
    const Stage *last = &winner->stages[winner->stage_count - 1];
    const Request *request = &verdict->request;
    Entry *entry = &winner->entry;
    /* The loop that calls a vector variant has made this test. */
    entry->tests_traps = may_trap_anew(last->plan) && !request->is_variant;

    bool is_forced = request->options.vector_lanes > 1 || request->is_variant;
    if (last->plan->searched.count > 0)
        return;
    if (!is_forced && scev_kind(last->plan->back_edges) != SCEV_CONSTANT)
        find_least_trips(verdict, last, entry);
    else if (last->kind != STAGE_MASKED)
        entry->least_trips = lanes_of(last->layout);
    if (!is_forced && !verdict->jam && !winner->stages[0].compaction)
        entry->occupancy = plan_occupancy(verdict, &winner->stages[0]);
    if (entry->occupancy && !ir_loop_parent(verdict->loop) && may_skip_scratch(verdict))
        entry->least_trips = entry->least_light_trips = LINES_FOR_TRIAL;
}
