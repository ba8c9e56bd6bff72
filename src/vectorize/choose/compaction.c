/* Decide whether to compact, and how soon the lanes should give up on each other. */
#include "vectorize/choose/occupancy.h"
#include "vectorize/compact/compact.h"
#include "vectorize/cost/stack_budget.h"

#include "plan/import.h"
#include "vectorize/choose/compaction.h"
#include "vectorize/cost/code_size.h"
#include "vectorize/judge/judge.h"

#include <math.h>

enum { LEAST_VECTORS = 3, LONGEST_PERIOD = 8 };
enum { MOST_PATIENCE = 1 << 16 };
/* In instructions: it is planned three more times, and emitted as often. */
enum { LARGEST_PLAN = 2000 };
static const double CYCLES_BETWEEN_CHECKS = 100;
static const double LEAST_SHARE = 0.3; /* of the time, for the inner loop */
/* On ragged rows, with all lanes busy. For less, it is better to give up when they are not
 * (occupancy.h). */
static const double LEAST_GAIN = 2;
/* Over the plain loop: the first on input that does not diverge, the second for a resumed trip. */
static const double MOST_OVERHEAD = 1.15, MOST_SLOWDOWN = 1.4;

/* A check that grows with the lanes might pass for a vector, and fail for a whole chunk. */
static bool allows_any_lanes(const Dependences *dependences) {
    vec_each (check, dependences->checks) {
        bool has_fixed_way = check.footprint;
        for (unsigned i = 0; i < check.count; i++) {
            int64_t per_lane;
            has_fixed_way |= poly_is_constant(check.any[i].per_lane, &per_lane) && per_lane == 0;
        }
        if (!has_fixed_way)
            return false;
    }
    return dependences->max_lanes == MAX_LANES && dependences->scratch.areas.count == 0;
}

static bool may_compact(const Verdict *verdict, const Stage *stage) {
    const Plan *plan = verdict->plan;
    return verdict->request.options.compacts && !is_skipped(&verdict->request.options, "compact") &&
           stage->layout.width >= 4 && allows_any_lanes(verdict->dependences) &&
           plan->inst_count <= LARGEST_PLAN && has_divergent_loop(plan) &&
           (plan->machine.permuted_words > 0 || !plan->machine.is_x86) &&
           type_bits(plan, offset_type(plan)) == 64 && !checks_every_byte(plan->function);
}

static unsigned chunk_size(const Stage *stage, const Plan *start) {
    enum { MARGIN = 128 }; /* of each buffer, with its alignment */
    int64_t bytes = 0, lanes = lanes_of(stage->layout), room = spare_storage(stage->plan, lanes);
    vec_each (buffer, start->buffers) {
        bytes += buffer.kind == BUFFER_SHARED ? 0 : type_bytes(start, buffer.type);
        room -= MARGIN;
    }
    int64_t most = bytes * MAX_LANES > room ? room / (bytes ?: 1) : MAX_LANES;
    return most > 0 ? (unsigned)(most / lanes * lanes) : 0;
}

static bool is_short(const Verdict *verdict, Layout layout) {
    const Plan *plan = verdict->plan;
    int64_t least, greatest, enough = (int64_t)LEAST_VECTORS * lanes_of(layout);
    unsigned typical = verdict->request.typical_trips;
    return (typical && typical < enough) ||
           (scev_signed_range(plan->evolution, plan->back_edges, &least, &greatest) && least >= 0 &&
            greatest < enough);
}

typedef struct {
    double all, loop, trip; /* cycles */
} Estimate;

static Estimate estimate(Plan *plan, Layout layout, LLVMBasicBlockRef compacted) {
    Map inner = {0};
    Estimate cycles = {estimate_cycles(plan, layout, &inner), 0, 1};
    const double *frequency = plan_estimate_frequencies(plan, lanes_of(layout));
    const Region *top = NULL;
    vec_each (region, plan->regions) {
        top = region->depth == 1 && region->header->origin == compacted ? region : top;
        if (top && region_contains(top, region->header) && region->header->origin)
            cycles.loop += ((const LoopCycles *)map_get(&inner, region->header->origin))->all;
    }
    if (top)
        cycles.trip = cycles.loop / fmax(1e-6, frequency[top->header->id]);
    return cycles;
}

/* Stopping pays once the idle lanes have wasted as much as it costs to resume the others. Returns
 * whether the compaction is cheap enough. */
static bool tune(const Verdict *verdict, const Stage *stage, Compaction *c) {
    Layout layout = stage->layout;
    LLVMBasicBlockRef loop = c->start->compacted_loop;
    Estimate plain = estimate(stage->plan, layout, loop);
    Estimate start = estimate(c->start, layout, loop);
    Estimate resume = estimate(c->resume, layout, loop);
    Estimate finish = estimate(c->finish, layout, loop);
    while (c->period * plain.trip < CYCLES_BETWEEN_CHECKS && c->period < LONGEST_PERIOD)
        c->period *= 2;
    double checks = (resume.all - resume.loop) / (resume.trip * c->period);
    c->patience = (unsigned)fmin(MOST_PATIENCE, ceil(lanes_of(layout) * checks));
    const LoopCycles *scalar = map_get(&verdict->inner_cycles, loop);
    vec_each (region, stage->plan->regions)
        if (region->header->origin == loop && walks_ragged_rows(stage->plan, region) &&
            scalar->overlapped_trip * lanes_of(layout) < LEAST_GAIN * plain.trip)
            return false;
    return plain.loop >= LEAST_SHARE * plain.all &&
           start.all + finish.all <= MOST_OVERHEAD * plain.all &&
           resume.trip <= MOST_SLOWDOWN * plain.trip;
}

static const Inst *find_back_edge_bound(Plan *plan) {
    IrLoop *inner = ir_loop_of_block(plan->analyses, plan->compacted_loop);
    Scev *bound = back_edges_of_loop(plan->evolution, inner).bound;
    return bound && scev_is_available_before(plan->evolution, bound, plan->loop)
               ? plan_invariant(plan, bound)
               : NULL;
}

static bool fits_budget(const Verdict *verdict, const Compaction *c) {
    const Candidate *winner = &verdict->candidates.items[0];
    Plan *const phases[] = {c->start, c->resume, c->finish};
    double size = 0;
    for (unsigned i = 0; i < COUNT_OF(phases); i++)
        size += code_size(phases[i], winner->stages[0].layout);
    for (unsigned i = 1; i < winner->stage_count; i++)
        size += code_size(winner->stages[i].plan, winner->stages[i].layout);
    return size <= code_budget(&verdict->request);
}

void consider_compaction(Verdict *verdict) {
    Stage *stage = &verdict->candidates.items[0].stages[0];
    bool is_forced = verdict->request.options.always_compacts;
    if (verdict->plan->is_watchful || !may_compact(verdict, stage) ||
        (!is_forced && is_short(verdict, stage->layout)))
        return;
    Compaction *c = NEW(verdict->plan->arena, Compaction);
    c->start = plan_variant(verdict, PHASE_START, stage->kind == STAGE_MASKED);
    c->resume = c->start ? plan_variant(verdict, PHASE_RESUME, true) : NULL;
    c->finish = c->resume ? plan_variant(verdict, PHASE_FINISH, stage->kind == STAGE_MASKED) : NULL;
    if (!c->finish)
        return;
    c->chunk = chunk_size(stage, c->start);
    c->period = 1;
    c->back_edges = is_forced ? NULL : find_back_edge_bound(c->start);
    if (c->chunk > lanes_of(stage->layout) &&
        (is_forced || (fits_budget(verdict, c) && tune(verdict, stage, c))))
        stage->compaction = c;
}
