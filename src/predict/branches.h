/* A module's branches, each described by features. */
#pragma once

#include "bridge/passes.h"
#include "formats/branch_features.h"

#include <stdint.h>

/* A two-way branch has one row of features, for its first successor. A switch has one for each
 * block that it leads to. */
typedef struct {
    LLVMValueRef terminator;
    unsigned successor_count;
    unsigned first_row, row_count;
    unsigned *row_of_successor; /* of a switch, counting from `first_row` */
} Branch;

typedef struct {
    VEC(Branch) branches; /* function by function */
    FeaturesVec rows;
    StringVec unknown; /* values that the table has no code for */
} Branches;

typedef bool FunctionFilter(LLVMValueRef function);

/* Whether a function that the filter accepts has a two-way branch or a switch. */
bool has_branches(LLVMModuleRef module, FunctionFilter *accepts);

Branches describe_branches(Arena *arena, LLVMModuleRef module, Analyses *analyses,
                           FunctionFilter *accepts);

LLVMValueRef branch_function(const Branch *branch);

/* The row that a successor counts towards; -1 for the second successor of a two-way branch. */
int branch_row_of(const Branch *branch, unsigned successor);

/* The weights that the terminator has; null if it has none, or those of __builtin_expect. */
uint32_t *plain_weights(Arena *arena, LLVMValueRef terminator);
