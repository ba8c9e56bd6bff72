/* Questions about LLVM's loops as they stand: their shape, their counters and their trips. */
#pragma once

#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "depend/values.h"

typedef VEC(IrLoop *) IrLoopVec;
typedef VEC(LLVMBasicBlockRef) IrBlockVec;

static inline LLVMValueRef ir_loop_function(const IrLoop *loop) {
    return LLVMGetBasicBlockParent(ir_loop_header(loop));
}

/* The header first, and those of inner loops too. `break` and `continue` work as in any loop. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define each_loop_block(block, loop)                                                               \
    for (unsigned block##_index = 0, block##_going = 1;                                            \
         block##_going && block##_index < ir_loop_block_count(loop);                               \
         block##_going = !block##_going, block##_index++)                                          \
        for (LLVMBasicBlockRef block = ir_loop_block(loop, block##_index); block##_going;          \
             block##_going = 0)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool is_in(const IrLoop *loop, LLVMValueRef value) {
    return LLVMIsAInstruction(value) && ir_loop_contains(loop, LLVMGetInstructionParent(value));
}

static inline bool is_header_phi(const IrLoop *loop, LLVMValueRef value) {
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == ir_loop_header(loop);
}

/* What a phi in the header holds in the next iteration. The loop must have one latch. */
static inline LLVMValueRef value_at_latch(const IrLoop *loop, LLVMValueRef phi) {
    return ir_incoming_value(phi, ir_loop_latch(loop));
}

/* Whether every iteration that reaches the loop's one latch has run `inst`. */
static inline bool runs_in_every_iteration(Analyses *analyses, const IrLoop *loop,
                                           LLVMValueRef inst) {
    return ir_dominates(analyses, LLVMGetInstructionParent(inst), ir_loop_latch(loop));
}

/* Null for anything but a load or a store. */
static inline LLVMValueRef pointer_of(LLVMValueRef access) {
    bool is_store = LLVMIsAStoreInst(access);
    return is_store || LLVMIsALoadInst(access) ? LLVMGetOperand(access, is_store) : NULL;
}

/* How many bytes a load or a store moves. Its type must have a fixed size. */
int64_t bytes_moved(LLVMValueRef access);

/* A load or a store that is neither volatile nor atomic. */
static inline bool is_simple_access(LLVMValueRef inst) {
    return pointer_of(inst) && !LLVMGetVolatile(inst) &&
           LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic;
}

/* The one block outside any loop that `block` heads which branches to it; or null. */
LLVMBasicBlockRef only_way_into(Analyses *analyses, LLVMBasicBlockRef block);

/* Allocated memory takes the type of what is stored in it, so a store may overwrite what a load of
 * another type has read. Loads of pointers, and from one place, are taken to be safe from that. */
bool may_read_retyped(Evolution *evolution, LLVMValueRef load, LLVMValueRef pointer, IrLoop *loop);

/* Whether a block ends in a branch on a constant, which never takes this way. */
bool never_goes_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* Where a block leaves a loop for; or null. */
LLVMBasicBlockRef exit_from(const IrLoop *loop, LLVMBasicBlockRef block);

/* Whether no way from a block returns, or leads back to the loop. */
bool is_error_path(Arena *arena, const IrLoop *loop, LLVMBasicBlockRef start);

bool ends_only_at_latch(IrLoop *loop);
IrLoopVec all_loops(Arena *arena, Analyses *analyses, LLVMValueRef function); /* outer ones first */
IrLoopVec innermost_loops(Arena *arena, Analyses *analyses, LLVMValueRef function);

/* A scalar evolution that ends with the arena, and leaves no trace in LLVM's own. */
Evolution *private_evolution(Arena *arena, Analyses *analyses, LLVMValueRef function);

/* A value that is `start + step * n` in iteration n of a loop, in the wrapping arithmetic of its
 * type. All of it is zero for any other value. */
typedef struct {
    Scev *start, *step;
    int64_t constant_step; /* 0 if the step is no constant */
} Induction;
Induction induction_of(Scev *value, const IrLoop *loop); /* `value` may be null */

/* The constant term of a sum, or of the start of a recurrence; otherwise 0. */
int64_t constant_part_of(Scev *value);

/* How often a loop goes round, which is one less than its trips. None of this means anything where
 * a guard skips the loop. */
typedef struct {
    Scev *exact;    /* unsigned, in at most 64 bits; or null */
    Scev *bound;    /* the same if that is known; else what a loop that can leave early keeps to */
    uint64_t limit; /* a bound that is a number; UINT64_MAX if there is none */
} BackEdges;
BackEdges back_edges_of_loop(Evolution *evolution, IrLoop *loop);

/* As a bound: the same for a loop that takes none of its other exits. */
BackEdges back_edges_at_latch(Evolution *evolution, IrLoop *loop);

/* The trips that costs should reckon with: by a pragma, a constant, a profile or a low bound, or
 * else `usual`. Never a proof of anything. */
double expected_trips(Evolution *evolution, IrLoop *loop, double usual);
