/* The control flow of flang's loops. */
#include "depend/loops.h"
#include "directive/fortran/fortran.h"

IrBlocks blocks_before(Arena *arena, LLVMBasicBlockRef block) {
    IrBlocks blocks = {0};
    each_ir_use (use, LLVMBasicBlockAsValue(block)) {
        if (LLVMIsATerminatorInst(LLVMGetUser(use)))
            vec_push(arena, &blocks, LLVMGetInstructionParent(LLVMGetUser(use)));
    }
    return blocks;
}

static bool is_back_edge(Analyses *analyses, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    IrLoop *loop = ir_loop_of_block(analyses, to);
    return ir_loop_header(loop) == to && ir_loop_contains(loop, from);
}

/* For each block, the number of forward edges into it. */
static Map count_ways_in(const MarkedLoop *marked, Analyses *analyses) {
    Map counts = {0};
    each_loop_block (block, marked->loop) {
        unsigned *count = NEW(marked->arena, unsigned);
        IrBlocks before = blocks_before(marked->arena, block);
        vec_each (from, before)
            *count += ir_loop_contains(marked->loop, from) && !is_back_edge(analyses, from, block);
        map_put(marked->arena, &counts, block, count);
    }
    return counts;
}

/* The latest that keeps within `loop`, or else within the nearest loop around that. */
static LLVMBasicBlockRef take_ready_block(IrBlocks *ready, const IrLoop *loop) {
    for (;; loop = ir_loop_parent(loop)) {
        vec_each_reversed (block, *ready) {
            if (!ir_loop_contains(loop, block))
                continue;
            for (unsigned i = block_index; i + 1 < ready->count; i++)
                ready->items[i] = ready->items[i + 1];
            ready->count--;
            return block;
        }
    }
}

/* Flang lays blocks out in no useful order. So a block follows all that lead to it, a `then` comes
 * before its `else`, and an inner loop is finished before what follows it. */
bool list_in_source_order(MarkedLoop *marked, Analyses *analyses) {
    Map ways_in = count_ways_in(marked, analyses);
    IrBlocks ready = {0};
    vec_push(marked->arena, &ready, ir_loop_header(marked->loop));
    unsigned listed = 0;
    for (IrLoop *current = marked->loop; ready.count > 0; listed++) {
        LLVMBasicBlockRef block = take_ready_block(&ready, current);
        current = ir_loop_of_block(analyses, block);
        each_ir_inst (inst, block)
            vec_push(marked->arena, &marked->insts, inst);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = LLVMGetNumSuccessors(branch); i-- > 0;) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
            unsigned *left = map_get(&ways_in, next);
            if (left && !is_back_edge(analyses, block, next) && --*left == 0)
                vec_push(marked->arena, &ready, next);
        }
    }
    return listed == ir_loop_block_count(marked->loop);
}

/* Null if the block touches memory, or may go on within the loop in more than one way. */
static LLVMBasicBlockRef block_after_test(const MarkedLoop *marked, LLVMBasicBlockRef block) {
    each_ir_inst (inst, block)
        if (ir_may_access_memory(inst))
            return NULL;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef only = NULL;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        if (!ir_loop_contains(marked->loop, LLVMGetSuccessor(branch, i)))
            continue;
        if (only)
            return NULL;
        only = LLVMGetSuccessor(branch, i);
    }
    return blocks_before(marked->arena, only).count == 1 ? only : NULL;
}

LLVMBasicBlockRef body_start(const MarkedLoop *marked) {
    LLVMBasicBlockRef block = ir_loop_header(marked->loop);
    for (LLVMBasicBlockRef next; (next = block_after_test(marked, block));)
        block = next;
    return block;
}

static bool initializes_variables(LLVMBasicBlockRef block) {
    return is_block_named(block, "omp.private.init") || is_block_named(block, "omp.private.copy") ||
           is_block_named(block, "omp.reduction.init") ||
           is_block_named(block, "omp.reduction.neutral");
}

static bool is_in_prologue(Arena *arena, LLVMBasicBlockRef block) {
    /* This is the name of whatever follows a region, be that an initializer or a whole construct.
     */
    if (is_block_named(block, "omp.region.cont")) {
        IrBlocks before = blocks_before(arena, block);
        return before.count > 0 && initializes_variables(before.items[0]);
    }
    return initializes_variables(block) || is_block_named(block, "omp_loop.preheader") ||
           is_block_named(block, "omp_collapsed.preheader") ||
           is_block_named(block, "omp.simd.region");
}

IrBlocks clause_prologue(const MarkedLoop *marked) {
    IrBlocks prologue = {0}, pending = blocks_before(marked->arena, ir_loop_header(marked->loop));
    Map seen = {0};
    vec_each (block, pending) {
        if (map_get(&seen, block) || ir_loop_contains(marked->loop, block) ||
            !is_in_prologue(marked->arena, block))
            continue;
        map_put(marked->arena, &seen, block, block);
        vec_push(marked->arena, &prologue, block);
        IrBlocks before = blocks_before(marked->arena, block);
        vec_each (earlier, before)
            vec_push(marked->arena, &pending, earlier);
    }
    return prologue;
}
