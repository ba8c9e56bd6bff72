#include "vectorize/ordered/familiar.h"

#include "depend/clobbers.h"
#include "vectorize/ordered/effects.h"

enum { MAX_BLOCKS = 64, MAX_LINKS = 6 };

/* Its stores; false if it does anything else that could end an object's life. */
static bool find_stores(const Plan *plan, const IrLoop *loop, ValueVec *stores) {
    if (ir_loop_block_count(loop) > MAX_BLOCKS)
        return false;
    each_loop_block (block, loop) {
        each_ir_inst (inst, block) {
            if (LLVMIsAStoreInst(inst) && is_simple_access(inst))
                vec_push(plan->arena, stores, inst);
            else if (effect_of(plan, inst) > EFFECT_ERRNO)
                return false;
        }
    }
    return true;
}

static bool stays_the_same(const Plan *plan, const IrLoop *loop, ValueVec stores,
                           LLVMValueRef value, unsigned links) {
    if (!is_in(loop, value))
        return true;
    bool is_load = LLVMIsALoadInst(value) && is_simple_access(value);
    if (links == MAX_LINKS || !(is_load || LLVMIsAGetElementPtrInst(value)))
        return false;
    vec_each (store, stores)
        if (is_load && may_clobber(plan->analyses, store, value, TRUST_TYPES))
            return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!stays_the_same(plan, loop, stores, LLVMGetOperand(value, i), links + 1))
            return false;
    return true;
}

IrLoop *loop_that_keeps_familiar(const Plan *plan, LLVMValueRef load) {
    IrLoop *found = NULL;
    for (IrLoop *loop = ir_loop_parent(plan->loop); loop; loop = ir_loop_parent(loop)) {
        ValueVec stores = {0};
        if (!find_stores(plan, loop, &stores) ||
            !stays_the_same(plan, loop, stores, pointer_of(load), 0))
            break;
        found = only_way_into(plan->analyses, ir_loop_header(loop)) ? loop : found;
    }
    return found;
}
