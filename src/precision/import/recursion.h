/* Recursion whose depth follows from constant arguments is followed to its end. */
#pragma once

#include "precision/import/import.h"

typedef struct {
    Program *program;
    const Map *original_of; /* for a clone */
    VEC(struct Level *) levels;
} Recursions;

/* A copy of a recursive callee for the call's constants, whose own recursive calls have such copies
 * too. Null if the callee is not recursive, or not within the limits. */
LLVMValueRef level_for_call(Recursions *recursions, const Node *call, LLVMValueRef callee);
void erase_levels(Recursions *recursions);
