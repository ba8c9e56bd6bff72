/* A counted loop whose other exits are errors: they end the program, or throw. */
#pragma once

#include "depend/loops.h"
#include "plan/plan.h"

/* An iteration's *early* part runs up to its last test, and has no effect but for stores that can
 * wait. The *late* part starts at the `cut`, after its phis. */
typedef struct {
    Plan *plan;        /* no more than the loop's surroundings */
    IrBlockVec blocks; /* each after those that dominate it */
    LLVMBasicBlockRef cut;
    Map early;       /* blocks */
    Map privates;    /* the allocas that belong to one iteration */
    Map fixed;       /* instructions that every iteration runs, with the same result */
    ValueVec stores; /* to all other memory, with the copies and fills */
    bool sets_errno;
} Guarded;

/* Null for any other loop, and for one that does too little to be worth a trial. */
Guarded *read_guarded_loop(Arena *arena, Analyses *analyses, IrLoop *loop, bool is_forced);

static inline bool is_early(const Guarded *g, LLVMValueRef inst) {
    return map_get(&g->early, LLVMGetInstructionParent(inst));
}

bool is_to_private(const Guarded *g, LLVMValueRef pointer);
bool is_overwritten(const Guarded *g, LLVMValueRef load); /* perhaps, by the loop's stores */

/* The call of sqrt or sqrtf that sets errno for a negative number. */
bool is_checked_root(const Guarded *g, LLVMValueRef inst);
