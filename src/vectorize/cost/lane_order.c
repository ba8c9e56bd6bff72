#include "vectorize/cost/lane_order.h"

#include "vectorize/cost/access_method.h"
#include "vectorize/math/math.h"

enum { HALF_BYTES = 16 };

static bool is_pure_run(const SerialRun *run) {
    vec_each (inst, run->insts)
        if (!is_complex_routine(inst) && !LLVMIsAExtractElementInst(inst) &&
            !LLVMIsAExtractValueInst(inst))
            return false;
    return true;
}

static bool minds_order(const Inst *inst) {
    switch (inst->op) {
    case OP_SPREAD:
        return !is_uniform(operand(inst, 0));
    case OP_SERIAL:
        return !is_pure_run(inst->run);
    case OP_PHI:
    case OP_RESULT:
    case OP_ANY:
    case OP_ALL:
    case OP_INDUCTION:
    case OP_FIRST_LANE:
    case OP_PTRADD:
    case OP_INTRINSIC:
        return false;
    default:
        return !op_table[inst->op].opcode || inst->flags & PAIRED_LANES;
    }
}

/* Any other array has to be shuffled into that order, so pairs must be in the majority. */
unsigned size_of_mixed_pairs(const Plan *plan, Layout layout) {
    unsigned bytes = 0;
    int balance = 0;
    if (plan->form != FORM_LINEAR || plan->machine.vector_bits <= 8 * HALF_BYTES)
        return 0;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (!is_access(inst)) {
                if (minds_order(inst))
                    return 0;
                continue;
            }
            AccessMethod method = access_method(plan, inst, layout.width, false);
            unsigned own = type_bytes(plan, accessed_type(inst));
            bool is_pair = method == METHOD_GROUP && inst->access.scale == 2 * own && own >= 4 &&
                           inst->access.group->fields.count == 2 && (!bytes || bytes == own);
            if (method == METHOD_SCALAR && inst->op == OP_LOAD)
                continue;
            if (inst->mask || inst->flags & OWN_MEMORY ||
                !(is_pair || (method == METHOD_CONTIGUOUS && inst->access.scale > 0)))
                return 0;
            bytes = is_pair ? own : bytes;
            balance += is_pair ? 1 : -1;
        }
    }
    return balance > 0 && bytes * layout.width == plan->machine.vector_bits / 8 ? bytes : 0;
}

/* Each half of a register takes the pairs from that half of the two registers that were loaded. */
unsigned iteration_in_lane(unsigned field_bytes, unsigned width, unsigned lane) {
    unsigned pairs = HALF_BYTES / field_bytes / 2, half = lane / (2 * pairs),
             place = lane % (2 * pairs);
    return place / pairs * (width / 2) + half * pairs + place % pairs;
}
