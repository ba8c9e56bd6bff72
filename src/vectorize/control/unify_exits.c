/* Give each divergent loop one block where all lanes wait for the last of them.
 *
 *     loop {                             loop {
 *       b: branch c, e, stay               b: write v, x; write took_e, c
 *     }                           =>          branch c, meeting, stay
 *     e: write v, x; jump t              }
 *                                        meeting: branch took_e, t, other exits
 *
 * What a lane takes along is written just before its branch, for all lanes there: those that stay
 * overwrite it when their own turn comes. An exit that all remaining lanes take together keeps its
 * writes, so they run once, outside the loop. */
#include "vectorize/pass/pass.h"

typedef struct {
    Block *block;
    unsigned taken; /* the variable that says which lanes want it */
} Destination;

typedef VEC(Destination) Destinations;

static bool has_parting_exit(const Region *region, const Block *target) {
    vec_each (exit, region->exits)
        if (exit->successors[0] == target && !exit->is_joint_exit)
            return true;
    return false;
}

/* Destinations in the enclosing loop come last, which keeps the whole dispatch inside that loop.
 * The very last needs no flag, so it should be one whose flag would be blended in every trip. */
static Destinations find_destinations(Plan *plan, const Region *region) {
    Destinations destinations = {0};
    Map seen = {0};
    for (int rank = 0; rank < 4; rank++) {
        vec_each (exit, region->exits) {
            Block *target = exit->successors[0];
            if (map_get(&seen, target) ||
                2 * region_contains(region->parent, target) + has_parting_exit(region, target) !=
                    rank)
                continue;
            map_put(plan->arena, &seen, target, target);
            vec_push(plan->arena, &destinations, (Destination){target, 0});
        }
    }
    return destinations;
}

static Block *build_dispatch(Plan *plan, const Region *region, Destinations *destinations) {
    Block *meeting = block_new(plan, region->latch), *test = meeting;
    for (unsigned i = 0; i + 1 < destinations->count; i++) {
        Destination *destination = &destinations->items[i];
        destination->taken = plan_new_variable(plan, int_type(plan, 1), true);
        Builder b = builder_at_end(plan, region->preheader);
        build_write(&b, destination->taken, plan_bool(plan, false), ALL_LANES);

        Block *edge = block_new(plan, destination->block), *rest = block_new(plan, test);
        rest->source_rank = UINT32_MAX;
        for (unsigned later = i + 1; later < destinations->count; later++)
            if (destinations->items[later].block->source_rank < rest->source_rank)
                rest->source_rank = destinations->items[later].block->source_rank;
        b = builder_at_end(plan, test);
        block_branch(plan, test, build_read(&b, destination->taken), edge, rest);
        block_jump(plan, edge, destination->block);
        test = rest;
    }
    block_jump(plan, test, vec_last(*destinations).block);
    return meeting;
}

static void note_destination(Builder *b, Destinations destinations, const Block *target,
                             Inst *takes_it) {
    for (unsigned i = 0; i + 1 < destinations.count; i++)
        if (destinations.items[i].block == target)
            build_write(b, destinations.items[i].taken, takes_it, 0);
}

/* Notes for each variable the one value that is written to it, or the write itself if there are
 * several. */
static void note_writes(const Block *block, const Inst **written) {
    each_inst (write, block)
        if (write->op == OP_WRITE) {
            const Inst **known = &written[write->detail];
            *known = !*known || *known == operand(write, 0) ? operand(write, 0) : write;
        }
}

/* A value from before the loop can be written before the loop, unless some lane might have it
 * overwritten while it stays. */
static void hoist_fixed_writes(Plan *plan, const Region *region) {
    const Inst **written = NEW_ARRAY(plan->arena, const Inst *, plan->variables.count);
    for (unsigned order = region->header->order; order <= region->latch->order; order++)
        note_writes(plan->blocks.items[order], written);
    vec_each (exit, region->exits)
        if (!exit->is_joint_exit)
            note_writes(exit, written);
    vec_each (exit, region->exits) {
        each_inst (write, exit) {
            if (exit->is_joint_exit || write->op != OP_WRITE ||
                written[write->detail] != operand(write, 0) ||
                !inst_dominates_block_end(operand(write, 0), region->preheader))
                continue;
            inst_remove(write);
            inst_insert(region->preheader, NULL, write);
        }
    }
}

static void redirect_exit(Plan *plan, Block *exit, Destinations destinations, Block *meeting) {
    Block *target = exit->successors[0], *from = exit->predecessors.items[0];
    if (exit->is_joint_exit) {
        Builder b = builder_at_end(plan, exit);
        note_destination(&b, destinations, target, plan_bool(plan, true));
        block_retarget(plan, exit, target, meeting);
        return;
    }
    each_inst (inst, exit) {
        inst_remove(inst);
        inst_insert(from, NULL, inst);
    }
    Builder b = builder_at_end(plan, from);
    note_destination(&b, destinations, target,
                     from->successors[0] == exit ? from->condition
                                                 : build_not(&b, from->condition));
    block_retarget(plan, from, exit, meeting);
    block_forget_predecessor(target, exit);
}

/* Inner loops go first, because their dispatch may hold exits of the loops around them. */
static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    unsigned deepest = 0;
    vec_each (region, plan->regions)
        if (is_divergent(region) && region->depth > deepest)
            deepest = region->depth;

    for (unsigned depth = deepest; depth > 0; depth--) {
        vec_each (region, plan->regions) {
            if (region->depth != depth || !is_divergent(region))
                continue;
            hoist_fixed_writes(plan, region);
            Destinations destinations = find_destinations(plan, region);
            Block *meeting = build_dispatch(plan, region, &destinations);
            vec_each (exit, region->exits)
                redirect_exit(plan, exit, destinations, meeting);
        }
        plan_analyze_flow(plan);
    }
    return deepest > 0;
}

const Pass pass_unify_exits = {
    .form = FORM_VARIABLES,
    .before = MASKS_MADE,
    .reaches = EXITS_UNIFIED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW | PLAN_SHAPES,
    .run = run,
};
