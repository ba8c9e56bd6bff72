/* Find the inner loop that a compaction can take out of its plan. */
#include "vectorize/compact/compact.h"

bool ties_iterations(const Inst *inst) {
    switch (inst->op) {
    case OP_CALL:
        return inst->flags & LANE_BY_LANE;
    case OP_WRITE:
    case OP_ENQUEUE:
    case OP_ASSERT:
        return false;
    case OP_PRIVATE:
    case OP_CARRIED:
    case OP_PREVIOUS:
    case OP_SCAN:
        return true;
    default:
        return op_is(inst->op, EFFECT);
    }
}

/* Zero if the loop does more than compute and read. */
static unsigned size_if_pure(const Plan *plan, const Region *region) {
    unsigned size = 0;
    for (unsigned order = region->header->order; order <= region->latch->order; order++) {
        each_inst (inst, plan->blocks.items[order]) {
            if (ties_iterations(inst) || inst->op == OP_READ || inst->op == OP_WRITE ||
                inst->flags & ORDERS_ERRNO)
                return 0;
            size++;
        }
    }
    return size;
}

/* The early phases leave out all writes, so none of them may come ahead of a read that sees it. */
static bool reads_earlier_write(const Plan *plan, const Region *region) {
    enum { MAX_WRITES = 32 };
    InstVec writes = {0};
    for (unsigned order = 0; order <= region->latch->order; order++) {
        each_inst (inst, plan->blocks.items[order]) {
            if (may_write_anywhere(inst))
                return true;
            if (inst->op == OP_STORE)
                vec_push(plan->arena, &writes, inst);
        }
    }
    if (writes.count > MAX_WRITES)
        return true;
    for (unsigned order = 0; order <= region->latch->order; order++)
        each_inst (inst, plan->blocks.items[order])
            vec_each (write, writes)
                if ((write->block->order <= order || write->block->region) &&
                    (inst->op == OP_CALL ||
                     (inst->op == OP_LOAD && may_write_to(plan, write, inst))))
                    return true;
    return false;
}

Region *find_loop_to_compact(const Plan *plan) {
    Region *best = NULL;
    unsigned largest = 0;
    vec_each (region, plan->regions) {
        unsigned size = region->depth == 1 && is_divergent(region) ? size_if_pure(plan, region) : 0;
        best = size > largest ? region : best;
        largest = size > largest ? size : largest;
    }
    return best && !reads_earlier_write(plan, best) ? best : NULL;
}
