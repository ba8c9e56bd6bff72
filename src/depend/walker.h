/* Go back from some instructions through all that may run before them, and meet each once. */
#pragma once

#include "bridge/ir.h"
#include "depend/values.h"
#include "support/map.h"

typedef struct {
    Arena *arena;
    Map met;
    ValueVec waiting;
} Walker;

static inline void walk_to(Walker *walker, LLVMValueRef inst) {
    if (map_get(&walker->met, inst))
        return;
    map_put(walker->arena, &walker->met, inst, inst);
    vec_push(walker->arena, &walker->waiting, inst);
}

/* It stays in the instruction's function. */
static inline void walk_back_from(Walker *walker, LLVMValueRef inst) {
    LLVMValueRef before = LLVMGetPreviousInstruction(inst);
    if (before) {
        walk_to(walker, before);
        return;
    }
    each_ir_use (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(inst)))
        if (LLVMIsATerminatorInst(LLVMGetUser(use)))
            walk_to(walker, LLVMGetUser(use));
}

/* Null at the end. */
static inline LLVMValueRef next_earlier(Walker *walker) {
    return walker->waiting.count > 0 ? vec_pop(&walker->waiting) : NULL;
}
