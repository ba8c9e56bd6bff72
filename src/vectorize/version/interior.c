/* Give code that guesses at strides a second version, for when all of its guesses hold.
 *
 *     loop {                                      if (the guesses hold in the first and last trip)
 *       if (guess) load else gather      =>         loop { load; load }
 *       if (guess) load else gather }             else as before
 *
 * For a stencil with clamped borders, that is the interior of the picture. Where the tests cannot
 * leave a loop, they are still made together, ahead of the first. */
#include "vectorize/analysis/rebuild.h"
#include "vectorize/analysis/unset.h"
#include "vectorize/version/offers.h"
#include "vectorize/version/versioner.h"

static const double CHANCE_OF_INTERIOR = 0.9;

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

static bool offer_whole_loop(Plan *plan, const Region *loop, BlockVec guessers) {
    Offer offer = offer_of_loop(loop);
    offer.chance = CHANCE_OF_INTERIOR;
    vec_each (block, guessers)
        vec_push(plan->arena, &offer.conditions, block->condition);
    return !loop->preheader->condition && add_version(plan, &offer).count > 0;
}

static void offer_part_of_body(Plan *plan, BlockVec guessers) {
    Offer offer = {.first = guessers.items[0], .chance = CHANCE_OF_INTERIOR};
    Rebuilder trial = {.b = builder_at_end(plan, offer.first)};
    vec_each (block, guessers) {
        if (!dominates(offer.first, block) || !rebuild(&trial, guess_of(block)))
            continue;
        vec_push(plan->arena, &offer.conditions, block->condition);
        offer.last = block->successors[block->successors[1]->order > block->successors[0]->order];
    }
    if (offer.conditions.count > 1 && offer.last->region == offer.first->region)
        add_version(plan, &offer);
}

/* Inner loops go first. Regions are made anew each time, so they are known by their headers. */
void offer_interiors(Plan *plan) {
    BlockVec headers = {0};
    vec_push(plan->arena, &headers, plan->entry);
    vec_each (region, plan->regions)
        vec_push(plan->arena, &headers, region->header);
    vec_each_reversed (header, headers) {
        BlockVec guessers = guessing_blocks(plan, header->region);
        if (guessers.count > 0 &&
            !(header->region && offer_whole_loop(plan, header->region, guessers)))
            offer_part_of_body(plan, guessers);
    }
}
