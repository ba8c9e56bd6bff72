/* Find the inner loop that a compaction can take out of its plan. */
#include "vectorize/analysis/loads.h"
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
    case OP_SEQUENCE:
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
static bool reads_earlier_write(Plan *plan, const Region *region) {
    InstVec reads = {0}, stores = {0};
    for (unsigned order = 0; order <= region->latch->order; order++) {
        each_inst (inst, plan->blocks.items[order]) {
            if (may_write_anywhere(inst))
                return true;
            if (inst->op == OP_STORE || inst->op == OP_LOAD || inst->op == OP_CALL)
                vec_push(plan->arena, inst->op == OP_STORE ? &stores : &reads, inst);
        }
    }
    vec_each (read, reads) {
        InstVec writers = read->op == OP_LOAD ? writers_of(plan, read, NULL) : stores;
        vec_each (write, writers)
            if (write->block->order <= (write->block->region ? region->latch : read->block)->order)
                return true;
    }
    return false;
}

Region *find_loop_to_compact(Plan *plan) {
    Region *best = NULL;
    unsigned largest = 0;
    vec_each (region, plan->regions) {
        unsigned size = region->depth == 1 && is_divergent(region) ? size_if_pure(plan, region) : 0;
        best = size > largest ? region : best;
        largest = size > largest ? size : largest;
    }
    return best && !reads_earlier_write(plan, best) ? best : NULL;
}
