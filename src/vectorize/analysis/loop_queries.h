/* Small questions about LLVM's loops, for the code that works on them before there is a plan. */
#pragma once

#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/loops.h"
#include "support/vec.h"

typedef VEC(IrLoop *) IrLoopVec;

static inline bool is_in(const IrLoop *loop, LLVMValueRef value) {
    return LLVMIsAInstruction(value) && ir_loop_contains(loop, LLVMGetInstructionParent(value));
}

/* Null for anything but a load or a store. */
static inline LLVMValueRef pointer_of(LLVMValueRef access) {
    bool is_store = LLVMIsAStoreInst(access);
    return is_store || LLVMIsALoadInst(access) ? LLVMGetOperand(access, is_store) : NULL;
}

/* The one block outside any loop that `block` heads which branches to it; or null. */
static inline LLVMBasicBlockRef only_way_into(Analyses *analyses, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef found = NULL;
    each_ir_use(use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetUser(use));
        if (branch && ir_dominates(analyses, block, LLVMGetInstructionParent(branch)))
            continue;
        if (!branch || found)
            return NULL;
        found = LLVMGetInstructionParent(branch);
    }
    return found;
}

static inline bool ends_only_at_latch(IrLoop *loop) {
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++) {
        LLVMBasicBlockRef block = ir_loop_block(loop, i);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(terminator); j++)
            if (block != ir_loop_latch(loop) &&
                !ir_loop_contains(loop, LLVMGetSuccessor(terminator, j)))
                return false;
    }
    return true;
}

static inline IrLoopVec innermost_loops(Arena *arena, Analyses *analyses, LLVMValueRef function) {
    IrLoopVec loops = {0}, innermost = {0};
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        vec_push(arena, &loops, ir_function_loop(analyses, function, i));
    vec_each (loop, loops) {
        for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
            vec_push(arena, &loops, ir_loop_child(loop, i));
        if (ir_loop_child_count(loop) == 0)
            vec_push(arena, &innermost, loop);
    }
    return innermost;
}
