/* LLVM's own transformations, for use around code that Weft generates. */
#pragma once

#include "bridge/loops.h"

LLVM_C_EXTERN_C_BEGIN

/* Gives a loop a preheader, exits of its own and LCSSA phis, and keeps the analyses up to date.
 * Returns the preheader. Every edge into and out of the loop must come from a branch or switch. */
LLVMBasicBlockRef ir_loop_isolate(Analyses *analyses, IrLoop *loop);

/* Gives an isolated loop a copy, which is returned, and which runs in its place if `condition`
 * holds. The analyses stay up to date. */
IrLoop *ir_loop_version(Analyses *analyses, IrLoop *loop, LLVMValueRef condition);

/* Puts an instruction whose value is unused under a condition. The analyses are stale after this.
 */
void ir_run_only_if(LLVMValueRef inst, LLVMValueRef condition);

/* Also invalidates the function's analyses. */
void ir_remove_unreachable_blocks(Analyses *analyses, LLVMValueRef function);

/* Promotes stack slots and merges repeated expressions. */
void ir_tidy_function(Analyses *analyses, LLVMValueRef function);

/* Erases the instructions, none of them a terminator, that only feed each other. */
void ir_erase_dead_code(Analyses *analyses, LLVMValueRef function);

/* Replaces an instruction that has a value with a copy in each arm of a new branch. The analyses go
 * stale. */
void ir_fork_instruction(LLVMValueRef inst, LLVMValueRef condition, LLVMValueRef copies[2]);

/* Drops the flags and attributes that hold only where an instruction stood. */
void ir_drop_promises(LLVMValueRef inst);

void ir_phi_set_incoming_block(LLVMValueRef phi, unsigned index, LLVMBasicBlockRef block);

/* The chance that a terminator takes a successor, or a negative number if it has no weights. */
double ir_successor_probability(LLVMValueRef terminator, unsigned successor);

LLVM_C_EXTERN_C_END
