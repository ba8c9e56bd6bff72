/* The plan-to-plan passes, each in a file of its own, and the runner that drives them. */
#pragma once

#include "bridge/target.h"
#include "plan/builder.h"
#include "plan/flow.h"
#include "vectorize/analysis/request.h"

enum { PRIVATE_MARGIN = 64 }; /* bytes ahead of a private array that are free to use */

/* A plan may be for one phase of a compaction (compact/compact.h). */
typedef enum { PHASE_WHOLE, PHASE_START, PHASE_RESUME, PHASE_FINISH } PlanPhase;

typedef struct {
    const Request *request;
    TargetInfo *target;
    bool has_partial_vectors; /* the plan is for a tail, where the last lanes may be off */
    PlanPhase phase;
    const struct Dependences *dependences; /* once they have been checked */
} PassContext;

typedef struct {
    const char *name;
    bool needs_shapes;
    bool changes_flow; /* so the runner must analyze it again */

    /* A pass sets one of these. Each returns whether it changed the plan, and may refuse it. */
    bool (*run)(Plan *plan, const PassContext *context);
    bool (*visit_inst)(Plan *plan, const PassContext *context, Inst *inst);
} Pass;

extern const Pass pass_classify_carried;
extern const Pass pass_exact_values, pass_prefetch, pass_rereads, pass_pair_lanes, pass_neighbours,
    pass_flags, pass_whole_records, pass_expand_copies, pass_math_calls, pass_guarded_math,
    pass_errno_order, pass_calm_lanes, pass_claim_facts, pass_claim_intervals, pass_promote_memory,
    pass_forward_stores, pass_privatize, pass_carry_indices, pass_keep_loads, pass_unspeculate,
    pass_split_exits, pass_phase, pass_align_starts, pass_addresses, pass_narrow,
    pass_widen_compares, pass_convert, pass_count_bits, pass_fuse, pass_divide, pass_read_ahead,
    pass_access_groups;
extern const Pass pass_demote_phis, pass_unify_exits, pass_masks, pass_linearize, pass_promote;
extern const Pass pass_sink, pass_all_on, pass_pack_statements, pass_lane_counters,
    pass_vector_calls, pass_merge_results, pass_shared_index, pass_interior, pass_shrink,
    pass_runner_up, pass_hoist_choices, pass_widen;

/* These run the two halves of the pipeline; dependences are checked in between. Each returns
 * false if the plan is refused, as it is if accesses end up out of an order that those rely on. */
bool plan_prepare(Plan *plan, const PassContext *context);
bool plan_vectorize(Plan *plan, const PassContext *context);

/* Finds every instruction's shape, and the joins and loops where lanes part or meet. */
void analyze_shapes(Plan *plan);

/* Brings a linear plan up to date after blocks of it have been copied (plan/copy.h). */
void settle_copies(Plan *plan);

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
