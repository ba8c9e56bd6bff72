/* A lane must not read what another lane of its vector writes. Where a load's address comes from
 * the data, that is tested for each vector, ahead of the load and of anything that lasts:
 *
 *     out[i] = f(image[where(i)])      =>      if (any lane's load is within out[i .. i + lanes))
 *                                                  leave this vector and the rest to scalar code
 */
#include "vectorize/legality/watches.h"

#include "plan/flow.h"
#include "vectorize/analysis/unset.h"
#include "vectorize/legality/watch_places.h"
#include "vectorize/math/math.h"

enum { MAX_WATCHES = 16, MAX_STEP = 256, LEAST_WORK_FOR_WATCH = 3 };

/* Valgrind objects to a test of an address that the source has not formed, if it is made of
 * anything unset. */
static bool may_be_unformed(const Plan *plan, const Inst *access, const Block *place) {
    const Block *block = access->block;
    while (block != place && block->region && dominates(block, block->region->latch) &&
           !(place->region && region_contains(block->region, place))) {
        block = block->region->preheader;
        while (block->predecessors.count == 1 && !block->condition && block != place)
            block = block->dominator; /* the guard of an inner loop does not count */
    }
    bool is_certain = block == place || runs_once_per_iteration(plan, block);
    return !is_certain && may_be_unset(operand(access, 0));
}

/* This spares light loops from being planned in vain. */
static bool has_work_for(const Plan *plan, unsigned watches) {
    unsigned work = 0;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (block->region || is_math_inst(plan, inst))
                return true;
            work += op_is(inst->op, BINARY | CAST) || inst->op == OP_INTRINSIC;
        }
    }
    return work >= LEAST_WORK_FOR_WATCH * (watches + 2);
}

static bool is_near(Evolution *evolution, Scev *a, Scev *b, int64_t *gap) {
    Scev *difference = scev_subtract(evolution, a, b);
    *gap = difference && scev_kind(difference) == SCEV_CONSTANT ? scev_constant(difference)
                                                                : INT64_MAX;
    return *gap <= MAX_STEP && *gap >= -MAX_STEP;
}

static bool follows_in_block(LLVMValueRef inst, LLVMValueRef earlier) {
    while (earlier && earlier != inst)
        earlier = LLVMGetNextInstruction(earlier);
    return earlier;
}

/* Neighbouring loads, and neighbouring stores, share one watch with a wider range. */
static bool join_watch(Evolution *evolution, Watch *known, Watch watch) {
    int64_t stores_apart, loads_apart;
    if (known->step != watch.step || LLVMTypeOf(known->load) != LLVMTypeOf(watch.load) ||
        !is_near(evolution, watch.start, known->start, &stores_apart) ||
        !is_near(evolution, scev_of(evolution, pointer_of(watch.load)),
                 scev_of(evolution, pointer_of(known->load)), &loads_apart) ||
        !follows_in_block(watch.load, known->load))
        return false;
    int64_t low = watch.low + stores_apart - loads_apart, high = low + watch.high - watch.low;
    known->low = low < known->low ? low : known->low;
    known->high = high > known->high ? high : known->high;
    return true;
}

/* Within one array the two would as a rule meet at once, and vector code would be of no use. */
static bool may_be_one_array(Nest *nest, const Reference *load, const Reference *store) {
    ReferenceVec alternatives = alternatives_of(nest, load);
    vec_each (alternative, alternatives)
        if (alternative.base == store->base)
            return true;
    return load->base == store->base;
}

bool add_watch(Plan *plan, Nest *nest, Dependence edge, WatchVec *watches, CheckVec *checks) {
    const Reference *store = edge.first->writes ? edge.first : edge.second;
    const Reference *load = edge.first->writes ? edge.second : edge.first;
    Inst *reader = (Inst *)load->owner;
    if (reader->op != OP_LOAD || ((const Inst *)store->owner)->op != OP_STORE || !is_exact(store) ||
        may_be_one_array(nest, load, store))
        return false;
    Polynomial start;
    Watch watch = {load->origin, store->origin, .high = store->bytes};
    if (!poly_is_constant(poly_coefficient(nest, store->address, plan->loop, &start),
                          &watch.step) ||
        watch.step > MAX_STEP || watch.step < -MAX_STEP || poly_has_counter(nest, start))
        return false;
    if (may_be_unformed(plan, store->owner, plan->entry) ||
        !add_assumptions(nest, checks, store->assumed))
        return false;
    watch.start = scev_from_poly(nest, start);
    for (unsigned i = 0; i < watches->count; i++)
        if (join_watch(nest->evolution, &watches->items[i], watch))
            return true;
    Builder place = place_for_watch(plan, reader);
    if (watches->count == MAX_WATCHES || !is_known_at(operand(reader, 0), &place, 0) ||
        may_be_unformed(plan, reader, place.block) || !has_work_for(plan, watches->count + 1))
        return false;
    vec_push(plan->arena, watches, watch);
    return true;
}
