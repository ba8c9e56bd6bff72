/* Give masked code a second version, for when every lane turns out to be on.
 *
 *     if (any m) {                       if (all m) {
 *       sum = select m, sum + x, sum       sum = sum + x
 *       store p, x [mask m]        =>      store p, x
 *     }                                  } else if (any m) { as before }
 *
 * The test must be paid for: by an inner loop that it stands outside of, or by a mask that is
 * mostly full, such as that of `j != i` or of a border. */
#include "vectorize/analysis/shapes.h"
#include "vectorize/version/offers.h"
#include "vectorize/version/versioner.h"

#include <math.h>

static const double IF_COHERENT = 0.95, IN_A_DIVERGENT_LOOP = 0.5; /* chances of a full mask */

static Inst *find_guarded_code(Plan *plan, Block *guard, Offer *offer) {
    Block *first = guard->successors[0], *last = first;
    if (first->predecessors.count > 1 || (guard->region && dominates(first, guard->region->latch)))
        return NULL;
    while (last != plan->exit && dominates(first, plan->blocks.items[last->order + 1]))
        last = plan->blocks.items[last->order + 1];
    *offer = (Offer){first, first->first, last, .passes_guard = true};
    offer->chance = is_coherent(plan, guard, guard->mask)
                        ? IF_COHERENT
                        : pow(guard->probability, cbrt(TYPICAL_LANES)) /
                              fmax(0.01, chance_of_first_successor(guard, TYPICAL_LANES));
    return guard->mask;
}

/* A uniform loop in a divergent one has all lanes until the first of them leaves. */
static Inst *find_inner_loop(const Block *preheader, Offer *offer) {
    const Block *header = preheader->successors[0];
    if (!header || !is_header(header) || is_latch(preheader) || preheader->condition ||
        !preheader->region || !is_divergent(preheader->region) ||
        header->mask != preheader->region->header->mask)
        return NULL;
    *offer = offer_of_loop(header->region);
    offer->chance = IN_A_DIVERGENT_LOOP;
    return header->mask;
}

/* Outer code goes first, and what is inside a version gets no other. */
void offer_full_masks(Plan *plan) {
    BlockVec blocks = {0};
    vec_each (block, plan->blocks)
        vec_push(plan->arena, &blocks, block);
    Map is_versioned = {0};
    vec_each (block, blocks) {
        if (map_get(&is_versioned, block))
            continue;
        Offer offer;
        Inst *mask = block->is_guard ? find_guarded_code(plan, block, &offer)
                                     : find_inner_loop(block, &offer);
        if (!mask || !is_varying(mask))
            continue;
        vec_push(plan->arena, &offer.conditions, mask);
        offer.versioned = &is_versioned;
        add_version(plan, &offer);
    }
}
