#include "depend/loops.h"

#include "bridge/evolutions.h"
#include "depend/heat.h"
#include "formats/loop_properties.h"

#include <llvm-c/Target.h>

int64_t bytes_moved(LLVMValueRef access) {
    LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(access));
    return (int64_t)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type);
}

LLVMBasicBlockRef only_way_into(Analyses *analyses, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef found = NULL;
    each_ir_use (use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetUser(use));
        if (branch && ir_dominates(analyses, block, LLVMGetInstructionParent(branch)))
            continue;
        if (!branch || found)
            return NULL;
        found = LLVMGetInstructionParent(branch);
    }
    return found;
}

bool may_read_retyped(Evolution *evolution, LLVMValueRef load, LLVMValueRef pointer, IrLoop *loop) {
    return !type_is_pointer(LLVMTypeOf(load)) &&
           !scev_is_available_before(evolution, scev_of(evolution, pointer), loop);
}

bool never_goes_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(from));
    return branch && LLVMIsConditional(branch) && LLVMIsAConstantInt(LLVMGetCondition(branch)) &&
           LLVMGetSuccessor(branch, LLVMIsNull(LLVMGetCondition(branch))) != to;
}

LLVMBasicBlockRef exit_from(const IrLoop *loop, LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
        if (!ir_loop_contains(loop, LLVMGetSuccessor(last, i)))
            return LLVMGetSuccessor(last, i);
    return NULL;
}

bool is_error_path(Arena *arena, const IrLoop *loop, LLVMBasicBlockRef start) {
    enum { MAX_BLOCKS = 32 };
    IrBlockVec blocks = {0};
    vec_push(arena, &blocks, start);
    vec_each (block, blocks) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAReturnInst(last) || ir_loop_contains(loop, block) || blocks.count > MAX_BLOCKS)
            return false;
        /* Where a throw is caught, the program may well go on. */
        unsigned count = LLVMIsAInvokeInst(last) ? 1 : LLVMGetNumSuccessors(last);
        for (unsigned i = 0; i < count; i++)
            vec_push_once(arena, &blocks, LLVMGetSuccessor(last, i));
    }
    return true;
}

bool ends_only_at_latch(IrLoop *loop) {
    each_loop_block (block, loop) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(terminator); j++)
            if (block != ir_loop_latch(loop) &&
                !ir_loop_contains(loop, LLVMGetSuccessor(terminator, j)))
                return false;
    }
    return true;
}

IrLoopVec all_loops(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    IrLoopVec loops = {0};
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        vec_push(arena, &loops, ir_function_loop(analyses, function, i));
    vec_each (loop, loops)
        for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
            vec_push(arena, &loops, ir_loop_child(loop, i));
    return loops;
}

IrLoopVec innermost_loops(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    IrLoopVec loops = all_loops(arena, analyses, function), innermost = {0};
    vec_each (loop, loops)
        if (ir_loop_child_count(loop) == 0)
            vec_push(arena, &innermost, loop);
    return innermost;
}

static void dispose(void *evolution) {
    evolution_dispose(evolution);
}

Evolution *private_evolution(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    Evolution *evolution = evolution_create(analyses, function);
    arena_on_free(arena, dispose, evolution);
    return evolution;
}

int64_t constant_part_of(Scev *value) {
    while (scev_kind(value) == SCEV_RECURRENCE || scev_kind(value) == SCEV_ADD)
        value = scev_operand(value, 0);
    return scev_kind(value) == SCEV_CONSTANT ? scev_constant(value) : 0;
}

Induction induction_of(Scev *value, const IrLoop *loop) {
    if (!value || scev_kind(value) != SCEV_RECURRENCE || scev_loop(value) != loop)
        return (Induction){0};
    Scev *step = scev_operand(value, 1);
    return (Induction){scev_operand(value, 0), step,
                       scev_kind(step) == SCEV_CONSTANT ? scev_constant(step) : 0};
}

static Scev *if_narrow(Scev *count) {
    return count && LLVMGetIntTypeWidth(scev_type(count)) <= 64 ? count : NULL;
}

BackEdges back_edges_of_loop(Evolution *evolution, IrLoop *loop) {
    BackEdges count = {if_narrow(scev_back_edge_count(evolution, loop)),
                       if_narrow(scev_back_edge_bound(evolution, loop)),
                       scev_back_edge_limit(evolution, loop)};
    /* No loop goes round 2^63 times, so such an exact count belongs to one that is skipped. */
    int64_t least, greatest;
    if (count.exact && LLVMGetIntTypeWidth(scev_type(count.exact)) == 64 &&
        scev_signed_range(evolution, count.exact, &least, &greatest) && greatest >= 0 &&
        (uint64_t)greatest < count.limit)
        count.limit = (uint64_t)greatest;
    return count;
}

BackEdges back_edges_at_latch(Evolution *evolution, IrLoop *loop) {
    LLVMBasicBlockRef latch = ir_loop_latch(loop);
    return (BackEdges){.bound = latch ? if_narrow(scev_exit_count(evolution, loop, latch)) : NULL,
                       .limit = UINT64_MAX};
}

double expected_trips(Evolution *evolution, IrLoop *loop, double usual) {
    int64_t hint = loop_id_number(ir_loop_id(loop), LOOP_TYPICAL_TRIPS, 0), least, greatest;
    if (hint > 0)
        return (double)hint;
    BackEdges count = back_edges_of_loop(evolution, loop);
    if (count.exact && scev_kind(count.exact) == SCEV_CONSTANT && scev_constant(count.exact) >= 0)
        return (double)scev_constant(count.exact) + 1;
    if (measured_trips(loop) > 0)
        return measured_trips(loop);
    bool is_short = count.bound && scev_signed_range(evolution, count.bound, &least, &greatest) &&
                    least >= 0 && (double)greatest < usual;
    return is_short ? (double)greatest + 1 : usual;
}
