/* While walking down a strip of columns, ask for the next strip.
 *
 *     for (k = 0; k < rows; k++)
 *         sum += a[k][i];            and prefetch a[k][i + lanes]
 *
 * Processors do not foresee steps from page to page, so a large array would be waited for row by
 * row. The lines go to the second-level cache, where a whole strip has room. For a small array that
 * would only cost time, so the loop gets a version for each case if the size is not known yet. */
#include "depend/loops.h"
#include "vectorize/pass/pass.h"
#include "vectorize/version/versioner.h"

/* Fewer rows are streams that the processor does follow. */
enum { FEWEST_ROWS = 16, MOST_WALKS = 4 };
enum { CACHED_BYTES = 1 << 20 };
static const double SAVING_PER_LINE = 40; /* in instructions */

static bool walks_down(const Plan *plan, const Inst *inst) {
    return is_access(inst) && inst->access.jumps && !(inst->flags & OWN_MEMORY) &&
           inst->access.kind == ACCESS_STRIDED &&
           inst->access.scale == type_bytes(plan, accessed_type(inst));
}

/* One access for each address. */
static InstVec find_walks(Plan *plan, const Region *loop) {
    InstVec accesses = region_memory_insts(plan, loop), walks = {0};
    Map seen = {0};
    vec_each (access, accesses) {
        if (access->block->region != loop || !walks_down(plan, access) ||
            map_get(&seen, operand(access, 0)))
            continue;
        map_put(plan->arena, &seen, operand(access, 0), access);
        vec_push(plan->arena, &walks, access);
    }
    return walks;
}

static Scev *row_length(const Plan *plan, const Inst *walk) {
    Scev *address = scev_of(plan->evolution, walk->access.pointer);
    return scev_kind(address) == SCEV_RECURRENCE ? scev_operand(address, 1) : NULL;
}

/* Walks that go both ways are the arms of a stencil, whose rows are used again and again. */
static bool goes_both_ways(const Plan *plan, InstVec walks) {
    Scev *minus_one = scev_of(plan->evolution, LLVMConstAllOnes(offset_type(plan)));
    vec_each (walk, walks)
        vec_each (other, walks)
            if (!row_length(plan, walk) ||
                scev_multiply(plan->evolution, minus_one, row_length(plan, walk)) ==
                    row_length(plan, other))
                return true;
    return false;
}

/* Whether a walk is long, and covers more than `limit` bytes. Null if that is not known ahead. */
static Inst *build_is_large(Builder *b, const Inst *walk, int64_t limit) {
    Plan *plan = b->plan;
    Evolution *evolution = plan->evolution;
    Scev *rows =
        back_edges_of_loop(evolution, scev_loop(scev_of(evolution, walk->access.pointer))).bound;
    if (!rows || type_bits(plan, scev_type(rows)) > type_bits(plan, offset_type(plan)))
        return NULL;
    rows = scev_extend(evolution, rows, offset_type(plan), false);
    Scev *extent = scev_multiply(evolution, rows, row_length(plan, walk));
    if (!scev_is_available_before(evolution, extent, plan->loop) ||
        !scev_is_available_before(evolution, rows, plan->loop))
        return NULL;
    if (scev_kind(extent) == SCEV_CONSTANT)
        return plan_bool(plan, scev_constant(extent) > limit || scev_constant(extent) < -limit);
    Inst *shifted = build_binary_int(b, OP_ADD, plan_invariant(plan, extent), limit);
    return build_binary(
        b, OP_AND, build_icmp(b, LLVMIntUGT, shifted, plan_int(plan, shifted->type, 2 * limit)),
        build_icmp(b, LLVMIntUGE, plan_invariant(plan, rows),
                   plan_int(plan, shifted->type, FEWEST_ROWS)));
}

static bool add_prefetches(Plan *plan, const Region *loop) {
    InstVec walks = find_walks(plan, loop);
    if (walks.count == 0 || walks.count > MOST_WALKS || goes_both_ways(plan, walks))
        return false;
    Offer offer = offer_of_loop(loop);
    offer.chance = 0.5;
    offer.saving = loop->header->trips * walks.count * SAVING_PER_LINE;
    Builder b = builder_at_end(plan, loop->preheader);
    Inst *is_large = build_is_large(&b, walks.items[0], CACHED_BYTES / walks.count);
    if (is_large && is_large->block && !loop->preheader->condition) {
        vec_push(plan->arena, &offer.conditions, is_large);
        BlockVec copies = add_version(plan, &offer);
        walks = copies.count > 0 ? find_walks(plan, vec_last(copies)->region) : walks;
    }
    vec_each (walk, walks)
        walk->flags |= is_large && is_constant_equal(is_large, 0) ? 0 : PREFETCHES;
    return true;
}

/* A loop within another would ask for the same lines again and again. */
static bool run(Plan *plan, const PassContext *context) {
    if (!context->request->options.prefetches || context->has_partial_vectors)
        return false;
    BlockVec headers = {0};
    vec_each (region, plan->regions)
        if (region->depth == 1 && region->header->trips >= FEWEST_ROWS)
            vec_push(plan->arena, &headers, region->header);
    bool changed = false;
    vec_each (header, headers)
        changed |= add_prefetches(plan, header->region);
    return changed;
}

const Pass pass_prefetch = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
