/* Leave the mask of a divergent loop off the loads that each of its trips repeats.
 *
 *     do {
 *         for (k = 0; k < m; k++) sum = sum * x + a[k][i];
 *     } while (not converged);
 *
 * A lane that has left made the very same loads in its first trip, so it can go on making them. */
#include "vectorize/passes.h"

/* Masking will make these come out otherwise once a lane has left. */
static bool depends_on_mask(const Inst *inst) {
    int64_t divisor;
    if (inst->op == OP_PHI)
        return is_varying(inst) && !is_header(inst->block);
    if (op_is(inst->op, DIVIDES))
        return is_varying(inst) && !(is_constant(operand(inst, 1), &divisor) && divisor > 0);
    return inst->flags & ACTIVE_LANES;
}

/* By id, the values that may differ from one trip of `loop` to the next. */
static void find_changing(const Plan *plan, const Region *loop, bool *changes) {
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (unsigned order = loop->header->order; order <= loop->latch->order; order++) {
            each_inst (inst, plan->blocks.items[order]) {
                bool is_changing =
                    inst->op == OP_PHI ? inst->block == loop->header : !op_is(inst->op, PURE);
                is_changing |= depends_on_mask(inst);
                vec_each (value, inst->operands)
                    is_changing |= changes[value->id];
                has_more |= is_changing && !changes[inst->id];
                changes[inst->id] = is_changing;
            }
        }
    }
}

/* The blocks up to this one are run in the same way by all lanes, in every trip. */
static unsigned end_of_routine(const Plan *plan, const Region *loop, const bool *changes) {
    for (unsigned order = loop->header->order; order < loop->latch->order; order++) {
        const Block *block = plan->blocks.items[order];
        if (!block->condition || (is_uniform(block->condition) && !changes[block->condition->id]))
            continue;
        const Region *inner = block->region;
        while (inner != loop && inner->parent != loop)
            inner = inner->parent;
        return inner == loop ? order : inner->header->order - 1;
    }
    return loop->latch->order;
}

static bool mark_rereads(Plan *plan, const Region *loop, bool *changes) {
    InstVec accesses = region_memory_insts(plan, loop);
    vec_each (inst, accesses)
        if (may_write_anywhere(inst))
            return false;
    find_changing(plan, loop, changes);
    unsigned end = end_of_routine(plan, loop, changes);
    bool has_any = false;
    vec_each (load, accesses) {
        bool is_reread = load->op == OP_LOAD && is_varying(load) && load->block->order <= end &&
                         !(load->flags & OWN_MEMORY);
        vec_each (value, load->operands)
            is_reread &= !changes[value->id];
        load->flags |= is_reread ? REREAD : 0;
        has_any |= is_reread;
    }
    return has_any;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = false;
    vec_each (region, plan->regions) {
        if (!is_divergent(region) || is_innermost(plan, region))
            continue;
        Arena *scratch = arena_new();
        changed |= mark_rereads(plan, region, NEW_ARRAY(scratch, bool, plan->inst_count));
        arena_free(scratch);
    }
    return changed;
}

const Pass pass_rereads = {
    .form = FORM_SCALAR,
    .after = ADDRESSES_SPLIT,
    .reaches = REREADS_MARKED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
