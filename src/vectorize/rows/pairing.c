#include "vectorize/rows/pairing.h"

#include "bridge/memory.h"
#include "plan/import.h"
#include "vectorize/ordered/effects.h"

#include <math.h>

/* With more steps than this, the time goes into those, and not into waiting. */
enum { MAX_STEPS = 9, MAX_STORES = 2, MAX_BLOCKS = 12 };

static bool is_on_way_in(const Pairing *pairing, LLVMValueRef value) {
    vec_each (block, pairing->way_in)
        if (LLVMGetInstructionParent(value) == block)
            return true;
    return false;
}

static bool can_be_repeated(const Plan *plan, LLVMValueRef inst) {
    if (LLVMIsALoadInst(inst))
        return is_simple_access(inst) && accessed_bytes(plan, inst) > 0 &&
               LLVMGetPointerAddressSpace(LLVMTypeOf(pointer_of(inst))) == 0;
    return !LLVMIsAPHINode(inst) && !LLVMIsAFreezeInst(inst) && is_computation(plan, inst) &&
           !ir_may_access_memory(inst) && ir_can_speculate(inst);
}

/* In this row, though the source may compute it only after the inner loop. */
static bool is_known_early(const Pairing *pairing, LLVMValueRef value, unsigned *budget) {
    if (!is_in(pairing->rows, value) || is_on_way_in(pairing, value))
        return true;
    if (!spend(budget) || LLVMIsALoadInst(value) || !can_be_repeated(pairing->plan, value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_known_early(pairing, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

static bool is_known_next(const Pairing *pairing, LLVMValueRef value, unsigned *budget) {
    if (!is_in(pairing->rows, value))
        return true;
    if (is_header_phi(pairing->rows, value))
        return is_known_early(pairing, value_at_latch(pairing->rows, value), budget);
    if (!spend(budget) || !can_be_repeated(pairing->plan, value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_known_next(pairing, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

bool is_known_for_next_row(const Pairing *pairing, LLVMValueRef value) {
    return is_known_next(pairing, value, &(unsigned){EXPRESSION_BUDGET});
}

static bool is_known_first(const Pairing *pairing, LLVMValueRef value, unsigned *budget) {
    if (!is_in(pairing->rows, value) || is_header_phi(pairing->rows, value))
        return true;
    if (!spend(budget) || !can_be_repeated(pairing->plan, value) ||
        (LLVMIsALoadInst(value) &&
         LLVMGetInstructionParent(value) != ir_loop_header(pairing->rows)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_known_first(pairing, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

bool is_known_for_first_row(const Pairing *pairing, LLVMValueRef value) {
    return is_known_first(pairing, value, &(unsigned){EXPRESSION_BUDGET});
}

static bool is_light_sum(Pairing *pairing) {
    Plan *plan = pairing->plan;
    unsigned steps = 0;
    bool waits = false;
    each_ir_inst (inst, ir_loop_header(plan->loop)) {
        if (LLVMIsAPHINode(inst)) {
            LLVMValueRef next = value_at_latch(plan->loop, inst);
            waits |= is_in(plan->loop, next) && !LLVMIsALoadInst(next) && must_round_in_order(next);
            vec_push(plan->arena, &pairing->phis, inst);
        } else if (!LLVMIsATerminatorInst(inst)) {
            steps += !LLVMIsAGetElementPtrInst(inst) && !LLVMIsACastInst(inst);
            if (steps > MAX_STEPS || !can_be_repeated(plan, inst))
                return false;
        }
    }
    return waits;
}

static bool find_way_in(Pairing *pairing) {
    Plan *plan = pairing->plan;
    VEC(LLVMBasicBlockRef) back = {0};
    for (LLVMBasicBlockRef block = ir_loop_header(plan->loop);
         block != ir_loop_header(pairing->rows);) {
        block = only_way_into(plan->analyses, block);
        if (!block || !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block)))
            return false;
        vec_push(plan->arena, &back, block);
    }
    vec_each_reversed (block, back)
        vec_push(plan->arena, &pairing->way_in, block);
    return true;
}

/* So that a row which starts also ends. */
static bool has_only_stores(Pairing *pairing) {
    Plan *plan = pairing->plan;
    each_loop_block (block, pairing->rows) {
        each_ir_inst (inst, block) {
            if (!ir_has_side_effects(inst))
                continue;
            if (!LLVMIsAStoreInst(inst) || effect_of(plan, inst) != EFFECT_STORE ||
                is_on_way_in(pairing, inst) ||
                !is_known_early(pairing, pointer_of(inst), &(unsigned){EXPRESSION_BUDGET}))
                return false;
            vec_push(plan->arena, &pairing->stores, inst);
        }
    }
    return pairing->stores.count <= MAX_STORES;
}

static bool is_next_row_known(const Pairing *pairing) {
    IrLoop *loop = pairing->plan->loop;
    LLVMValueRef again = LLVMGetBasicBlockTerminator(ir_loop_latch(pairing->rows));
    bool is_known =
        is_known_early(pairing, LLVMGetCondition(again), &(unsigned){EXPRESSION_BUDGET});
    vec_each (block, pairing->way_in) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        is_known &=
            !LLVMIsConditional(branch) || is_known_for_next_row(pairing, LLVMGetCondition(branch));
    }
    each_ir_inst (inst, ir_loop_header(loop))
        for (int i = 0; i < LLVMGetNumOperands(inst); i++)
            is_known &= is_in(loop, LLVMGetOperand(inst, i)) ||
                        is_known_for_next_row(pairing, LLVMGetOperand(inst, i));
    return is_known;
}

Pairing *find_pairing(Plan *plan) {
    IrLoop *loop = plan->loop, *rows = ir_loop_parent(loop);
    if (!rows || ir_loop_block_count(loop) > 1 || ir_loop_child_count(rows) > 1 ||
        ir_loop_block_count(rows) > MAX_BLOCKS || !ends_only_at_latch(loop) ||
        !ends_only_at_latch(rows))
        return NULL;
    Pairing *pairing = NEW(plan->arena, Pairing);
    *pairing = (Pairing){.plan = plan, .rows = rows};
    if (!is_light_sum(pairing) || !find_way_in(pairing) || !has_only_stores(pairing) ||
        !is_next_row_known(pairing))
        return NULL;
    BackEdges count = back_edges_of_loop(plan->evolution, loop);
    bool may_be_long = count.exact && count.limit >= FEWEST_JOINT_TRIPS &&
                       expected_trips(plan->evolution, loop, INFINITY) > FEWEST_JOINT_TRIPS;
    return may_be_long && scev_is_available_before(plan->evolution, count.exact, loop) ? pairing
                                                                                       : NULL;
}
