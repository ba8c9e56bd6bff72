/* Give code that guesses at strides a second version, for when all of its guesses hold.
 *
 *     loop {                                      if (the guesses hold in the first and last trip)
 *       if (guess) load else gather      =>         loop { load; load }
 *       if (guess) load else gather }             else as before
 *
 * For a stencil with clamped borders, that is the interior of the picture. Where the tests cannot
 * leave a loop, they are still made together, ahead of the first. */
#include "plan/copy.h"
#include "vectorize/analysis/ahead.h"
#include "vectorize/analysis/unset.h"
#include "vectorize/passes.h"

enum { MAX_COPIED = 1500, MAX_VERSIONS = 4 };
static const double CHANCE_OF_INTERIOR = 0.9;

/* Blocks that are entered only at the first. */
typedef struct {
    BlockVec blocks;
    Map is_settled; /* those that branch on a guess which `holds` implies */
    Block *test;    /* leads to them */
    Inst *holds;
} Stretch;

static Inst *guess_of(const Block *block) {
    Inst *condition = block->condition;
    while (condition && condition->op == OP_FREEZE)
        condition = operand(condition, 0);
    return condition && condition->op == OP_GUESS ? operand(condition, 0) : NULL;
}

static bool runs_in_each_trip(const Plan *plan, const Block *block) {
    const Block *start = block->region ? block->region->header : plan->entry;
    return block->mask == start->mask &&
           dominates(block, block->region ? block->region->latch : plan->exit);
}

static BlockVec guessing_blocks(Plan *plan, const Region *region) {
    BlockVec found = {0};
    vec_each (block, plan->blocks)
        if (block->region == region && guess_of(block) &&
            (runs_in_each_trip(plan, block) || !may_be_unset(guess_of(block))))
            vec_push(plan->arena, &found, block);
    return found;
}

static bool find_whole_loop(Plan *plan, Region *loop, BlockVec guessers, Stretch *stretch) {
    Ahead ahead;
    *stretch = (Stretch){.test = loop->preheader};
    if (loop->preheader->condition || !start_ahead(&ahead, plan, loop->preheader, loop))
        return false;
    vec_each (block, guessers) {
        if (!require_ahead(&ahead, guess_of(block)))
            return false;
        map_put(plan->arena, &stretch->is_settled, block, block);
    }
    stretch->holds = ahead.holds;
    return plan_take_loop(plan, loop, MAX_COPIED, &stretch->blocks);
}

static bool find_part_of_body(Plan *plan, const Region *region, BlockVec guessers,
                              Stretch *stretch) {
    Ahead ahead;
    *stretch = (Stretch){.test = guessers.items[0]};
    start_ahead(&ahead, plan, stretch->test, NULL);
    unsigned last = 0;
    vec_each (block, guessers) {
        if (!dominates(stretch->test, block) || !require_ahead(&ahead, guess_of(block)))
            continue;
        map_put(plan->arena, &stretch->is_settled, block, block);
        last = block->successors[block->successors[1]->order > block->successors[0]->order]->order;
    }
    stretch->holds = ahead.holds;
    const Block *end = plan->blocks.items[last];
    if (stretch->is_settled.count < 2 || end->region != region || end == plan->exit ||
        !plan_take_blocks(plan, stretch->test, end, MAX_COPIED, &stretch->blocks) || is_latch(end))
        return false;
    for (unsigned i = 0; i < successor_count(end); i++)
        if (!region_contains(region, end->successors[i]))
            return false;

    /* Of the first block, only the branch is copied. */
    Block *branch = stretch->blocks.items[0] = split_block(plan, stretch->test, NULL);
    block_jump(plan, stretch->test, branch);
    map_put(plan->arena, &stretch->is_settled, branch, branch);
    return true;
}

static void forget_edge(Block *from, Block *to) {
    block_forget_predecessor(to, from);
    for (unsigned i = 0; to->predecessors.count == 0 && i < successor_count(to); i++)
        forget_edge(to, to->successors[i]);
}

static void add_version(Plan *plan, Stretch *stretch) {
    BlockVec copies =
        plan_add_version(plan, stretch->test, stretch->blocks, stretch->holds, CHANCE_OF_INTERIOR);
    vec_each (copy, copies) {
        if (!map_get(&stretch->is_settled, stretch->blocks.items[copy_index]))
            continue;
        forget_edge(copy, copy->successors[1]);
        copy->successors[1] = NULL;
        copy->condition = NULL;
    }
    vec_each (block, stretch->blocks)
        if (map_get(&stretch->is_settled, block))
            block->probability = 0.5;
}

static bool version(Plan *plan, Region *region) {
    BlockVec guessers = guessing_blocks(plan, region);
    Stretch stretch;
    if (guessers.count == 0 || !((region && find_whole_loop(plan, region, guessers, &stretch)) ||
                                 find_part_of_body(plan, region, guessers, &stretch)))
        return false;
    add_version(plan, &stretch);
    settle_copies(plan);
    return true;
}

/* Inner loops go first. Regions are made anew each time, so they are known by their headers. */
static bool run(Plan *plan, const PassContext *context) {
    if (context->has_partial_vectors)
        return false;
    BlockVec headers = {0};
    vec_push(plan->arena, &headers, plan->entry);
    vec_each (region, plan->regions)
        vec_push(plan->arena, &headers, region->header);
    unsigned versions = 0, ids = plan->inst_count;
    vec_each_reversed (header, headers)
        versions += versions < MAX_VERSIONS && version(plan, header->region);
    return plan->inst_count > ids;
}

const Pass pass_interior = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
