/* Whether something may write what a load reads, in any iteration, by alias analysis alone. */
#pragma once

#include "depend/loops.h"

/* Types show that a load does not see what a store wrote. They do not show that the store leaves it
 * as it was, since allocated memory takes the type of what is stored in it. */
typedef enum { TRUST_TYPES, IGNORE_TYPES } TypeRule;

/* These tell the optimizer something, and only pass for writes so that they stay in place. */
static inline bool is_assumption(LLVMValueRef inst) {
    return ir_calls(inst, "llvm.assume") || ir_calls(inst, "llvm.experimental.noalias");
}

/* The objects that a pointer may lead into, through any phis and selects. */
ValueVec objects_behind(Arena *arena, LLVMValueRef pointer);

bool may_clobber(Analyses *analyses, LLVMValueRef inst, LLVMValueRef load, TypeRule rule);

/* Every instruction of the loop that may. */
ValueVec clobbers_in_loop(Arena *arena, Analyses *analyses, const IrLoop *loop, LLVMValueRef load,
                          TypeRule rule);
