/* While walking down a strip of columns, ask for the next strip.
 *
 *     for (k = 0; k < rows; k++)
 *         sum += a[k][i];            and prefetch a[k][i + lanes]
 *
 * Processors do not foresee steps from page to page, so a large array would be waited for row by
 * row. The lines go to the second-level cache, where a whole strip has room. For a small array that
 * would only cost time, so the loop gets a version for each case if the size is not known yet. */
#include "plan/copy.h"
#include "vectorize/passes.h"

/* Fewer rows are streams that the processor does follow. */
enum { FEWEST_ROWS = 16, MOST_WALKS = 4 };
enum { CACHED_BYTES = 1 << 20, MAX_COPIED = 200, MAX_LOOPS = 4 };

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

/* The signed distance from the first row to the last, or null if that is not known in advance. */
static Inst *extent_of(Plan *plan, const Inst *walk) {
    Scev *address = scev_of(plan->evolution, walk->access.pointer);
    Scev *rows = scev_back_edge_bound(plan->evolution, scev_loop(address));
    if (!rows || type_bits(plan, scev_type(rows)) > type_bits(plan, offset_type(plan)))
        return NULL;
    Scev *extent =
        scev_multiply(plan->evolution, scev_extend(plan->evolution, rows, offset_type(plan), false),
                      scev_operand(address, 1));
    return scev_is_available_before(plan->evolution, extent, plan->loop)
               ? plan_invariant(plan, extent)
               : NULL;
}

static void set_prefetching(InstVec walks, bool is_on) {
    vec_each (walk, walks)
        walk->flags = is_on ? walk->flags | PREFETCHES : walk->flags & ~(unsigned)PREFETCHES;
}

static bool add_prefetches(Plan *plan, const Region *loop) {
    InstVec walks = find_walks(plan, loop);
    if (walks.count == 0 || walks.count > MOST_WALKS || goes_both_ways(plan, walks))
        return false;
    BlockVec blocks = {0};
    unsigned size = 0;
    vec_push(plan->arena, &blocks, NULL);
    for (unsigned order = loop->header->order; order <= loop->latch->order; order++) {
        vec_push(plan->arena, &blocks, plan->blocks.items[order]);
        each_inst (inst, vec_last(blocks))
            size++;
    }
    Inst *extent = extent_of(plan, walks.items[0]);
    int64_t bytes, limit = CACHED_BYTES / walks.count;
    bool is_known = extent && is_constant(extent, &bytes);
    set_prefetching(walks, !is_known || bytes > limit || bytes < -limit);
    if (!extent || is_known || size > MAX_COPIED || loop->preheader->condition)
        return true;

    Block *test = loop->preheader;
    block_jump(plan, test, blocks.items[0] = split_block(plan, test, NULL));
    Builder b = builder_at_end(plan, test);
    Inst *shifted = build_binary_int(
        &b, OP_ADD, build_inst(&b, OP_FREEZE, extent->type, extent, NULL, NULL), limit);
    plan_add_version(plan, test, blocks,
                     build_icmp(&b, LLVMIntUGT, shifted, plan_int(plan, extent->type, 2 * limit)),
                     0.5);
    set_prefetching(walks, false);
    settle_copies(plan);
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
    unsigned loops = 0;
    vec_each (header, headers)
        loops += loops < MAX_LOOPS && add_prefetches(plan, header->region);
    return loops > 0;
}

const Pass pass_prefetch = {.name = "prefetch", .needs_shapes = true, .run = run};
