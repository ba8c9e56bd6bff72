/* The steps of pass_record_fortran. Flang takes no plugin in its front end, so these read the IR as
 * flang 22 first writes it, where OpenMP's blocks and variables still have telling names. */
#pragma once

#include "directive/marked_loop.h"
#include "report/sources.h"
#include "support/text.h"

typedef VEC(LLVMBasicBlockRef) IrBlocks;

/* LLVM puts a number after a name that is taken. */
static inline bool is_block_named(LLVMBasicBlockRef block, const char *prefix) {
    return string_after(LLVMGetBasicBlockName(block), prefix);
}

/* flow.c */
IrBlocks blocks_before(Arena *arena, LLVMBasicBlockRef block); /* its predecessors */
/* Fills in `insts`. False if the body has a cycle that is no loop, and so no such order. */
bool list_in_source_order(MarkedLoop *marked, Analyses *analyses);
/* The first block after the loop's test, which every iteration runs. */
LLVMBasicBlockRef body_start(const MarkedLoop *marked);
/* The blocks that set up the variables of an OpenMP loop's clauses. */
IrBlocks clause_prologue(const MarkedLoop *marked);

/* variables.c */
/* Flang makes a linear variable anew whenever it reaches the loop, and never frees it. */
void hoist_linear_variables(Arena *arena, LLVMValueRef function, LLVMBuilderRef builder);
/* Each BLOCK saves and restores the stack, which is needless unless something is put there. */
void forget_block_stacks(const MarkedLoop *marked);
/* Moves what it can of the clauses' variables into storage that belongs to one iteration. Adds to
 * `moved` what held them before. This comes before the instructions are listed. */
void move_clause_variables(MarkedLoop *marked, IrBlocks prologue, Map *moved);

/* roles.c: fills in `variables`, as clang's marker would have named them. */
void find_variable_roles(MarkedLoop *marked, IrBlocks prologue, const Map *moved);

/* dropped.c: whether the source of these instructions has an `atomic` or `ordered` directive that
 * they show no sign of. Without weftfc, nothing is known of that. */
bool has_dropped_directive(Sources *sources, IrValues insts);
