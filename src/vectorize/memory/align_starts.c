/* Let lanes that start a loop at different places, and end it at the same, share one counter.
 *
 *     for (k = first[i]; k < n; k++)            for (k = least of first; k < n; k++)
 *         sum += a[k];                  =>          if (k >= first[i]) sum += a[k];
 *
 * The longest lane takes no more trips than before, and the gathers become plain loads. Lanes
 * change their order within the loop, so it must not write memory. */
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/ranges.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/passes.h"

/* Whether the address is the same in all lanes, but for where the counter starts. */
static bool varies_only_with(Plan *plan, Inst *address, const Affine *counter) {
    bool varies = false;
    vec_each (term, affine_in_lanes(plan, address)->terms) {
        bool is_counters = false;
        vec_each (part, counter->terms)
            is_counters |= part.value == term.value;
        if (is_vector_term(term) && !is_counters)
            return false;
        varies |= is_vector_term(term);
    }
    return varies;
}

static bool saves_gathers(Plan *plan, const Region *region, Inst *counter) {
    InstVec insts = region_memory_insts(plan, region);
    bool saves = false;
    vec_each (inst, insts) {
        if (inst->op != OP_LOAD)
            return false;
        saves |= varies_only_with(plan, operand(inst, 0), affine_in_lanes(plan, counter));
    }
    return saves;
}

/* Lanes that start past the bound would have the others count all the way up to them. */
static bool ends_alike_in_all_lanes(Plan *plan, const CountedExit *exit) {
    return is_uniform(exit->bound) &&
           (exit->bound->type == exit->counter->type ||
            (exit->bound->type == int_type(plan, 32) &&
             extension_from(plan, value_on_entry(exit->counter), 32) != OP_COUNT)) &&
           (exit->stays == LLVMIntNE || starts_short_of_bound(plan, exit, true));
}

/* A counter that is clamped to 32 bits still tells when it has passed a start that fits in them. */
static Inst *build_has_started(Builder *b, Inst *counter, Inst *start, int64_t step) {
    if (start->type != counter->type) {
        Inst *limit = plan_int(b->plan, counter->type, step > 0 ? INT32_MAX : INT32_MIN);
        counter = build_intrinsic(b, step > 0 ? "llvm.smin" : "llvm.smax", counter, limit, NULL);
        counter = build_resize(b, counter, start->type);
    }
    return build_icmp(b, step > 0 ? LLVMIntSGE : LLVMIntSLE, counter, start);
}

static void align(Plan *plan, Inst *counter, int64_t step) {
    const Region *region = counter->block->region;
    Block *header = region->header;
    unsigned way_in = predecessor_index(header, region->preheader);
    Inst *own_start = operand(counter, way_in);
    Builder b = builder_at_end(plan, region->preheader);
    if (type_bits(plan, own_start->type) > 32 && extension_from(plan, own_start, 32) == OP_SEXT)
        own_start = build_truncated(&b, own_start, int_type(plan, 32));
    Inst *earliest = build_inst(&b, OP_EXTREME, own_start->type, own_start, NULL, NULL);
    earliest->detail = step;
    earliest = build_resize(&b, earliest, counter->type);

    b = builder_at_start(plan, header);
    Block *body = split_block(plan, header, b.before);
    Block *join = split_edge(plan, header->predecessors.items[!way_in], header);
    b = builder_at_end(plan, header);
    block_branch(plan, header, build_has_started(&b, counter, own_start, step), body, join);
    header->probability = 0.9;
    each_phi (phi, header) {
        if (phi == counter)
            continue;
        Inst *next = build_phi(plan, join, phi->type);
        vec_push(plan->arena, &next->operands, operand(phi, !way_in));
        vec_push(plan->arena, &next->operands, phi);
        phi->operands.items[!way_in] = next;
    }
    b = builder_at_end(plan, join);
    counter->operands.items[way_in] = earliest;
    counter->operands.items[!way_in] = build_binary_int(&b, OP_ADD, counter, step);
}

/* A counter that may wrap around could come back to where another lane still waits. */
static bool can_align(Plan *plan, const Region *region, const CountedExit *exit) {
    each_phi (phi, region->header)
        if (is_uniform(phi))
            return false; /* it would stop being so */
    return is_varying(exit->counter) && value_from_latch(exit->counter)->flags & NO_SIGNED_WRAP &&
           ends_alike_in_all_lanes(plan, exit) && saves_gathers(plan, region, exit->counter);
}

static bool run(Plan *plan, const PassContext *context) {
    VEC(const CountedExit *) found = {0};
    vec_each (region, plan->regions) {
        /* Compaction mixes the lanes of vectors whose shared counters would differ. */
        bool may_be_compacted = context->phase != PHASE_WHOLE && region->depth == 1;
        if (!is_divergent(region) || !is_innermost(plan, region) || may_be_compacted)
            continue;
        const CountedExit *exit = trips_of(plan, region)->exact;
        if (exit && exit->counter && can_align(plan, region, exit))
            vec_push(plan->arena, &found, exit);
    }
    vec_each (exit, found)
        align(plan, exit->counter, exit->step);
    return found.count > 0;
}

const Pass pass_align_starts = {
    .form = FORM_SCALAR, .before = ADDRESSES_SPLIT, .needs = PLAN_SHAPES, .run = run};
