/* Partial linearization: remove the branches that lanes disagree on, and keep all others.
 *
 *     a: branch varying, b, c            a: jump b
 *     b: jump d                   =>     b: jump c
 *     c: branch uniform, d, e            c: branch uniform, d, e
 *
 * Each edge goes to the first block that is still owed a visit (owed.h). A guard also gets an edge
 * past its blocks. A divergent loop's meeting place is owed from the header on, so the guard that
 * finds no lane left is the loop's exit. */
#include "vectorize/analysis/owed.h"
#include "vectorize/pass/pass.h"

typedef struct {
    Block *targets[2];
    Inst *condition;
} Edges;

static Block *meeting_place(const Region *region) {
    vec_each (exit, region->exits)
        if (!exit->is_joint_exit)
            return exit;
    return NULL;
}

/* With nothing else owed in a uniform loop, all of its lanes are here. */
static bool can_skip(const Block *guard, Owed owed) {
    return owed.count > 0 &&
           (region_contains(guard->region, owed.items[0]) || is_divergent(guard->region));
}

static Edges linear_edges(Plan *plan, Block *block, Owed *owed_at) {
    Arena *arena = plan->arena;
    Owed owed = owed_at[block->id];
    if (is_header(block) && is_divergent(block->region))
        owed = owed_with(arena, owed, meeting_place(block->region));
    if (is_latch(block) || block == plan->exit)
        return (Edges){{block->successors[0], NULL}, NULL};

    Owed first = owed_with(arena, owed, block->successors[0]);
    if (block->is_guard && can_skip(block, owed)) {
        Builder b = builder_at_end(plan, block);
        return (Edges){{owed_advance(arena, first, owed_at), owed_advance(arena, owed, owed_at)},
                       build_any(&b, block->mask)};
    }
    block->is_guard = false;
    if (has_divergent_branch(block))
        first = owed_with(arena, first, block->successors[1]);
    Edges edges = {{owed_advance(arena, first, owed_at), NULL}, block->condition};
    if (block->condition && !has_divergent_branch(block))
        edges.targets[1] =
            owed_advance(arena, owed_with(arena, owed, block->successors[1]), owed_at);
    return edges;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    Owed *owed_at = NEW_ARRAY(plan->arena, Owed, plan->block_count);
    Edges *edges = NEW_ARRAY(plan->arena, Edges, plan->block_count);
    vec_each (block, plan->blocks)
        edges[block->id] = linear_edges(plan, block, owed_at);

    vec_each (block, plan->blocks) {
        block->predecessors.count = 0;
        block->successors[0] = block->successors[1] = NULL;
        block->condition = NULL;
    }
    vec_each (block, plan->blocks) {
        Edges linear = edges[block->id];
        if (linear.targets[0])
            block_branch(plan, block, linear.condition, linear.targets[0],
                         linear.targets[1] ?: linear.targets[0]);
    }
    return true;
}

const Pass pass_linearize = {
    .form = FORM_VARIABLES,
    .after = MASKS_MADE,
    .reaches = BRANCHES_REMOVED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_SHAPES,
    .run = run,
};
