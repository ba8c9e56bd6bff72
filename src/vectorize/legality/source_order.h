/* The order in which a directive's loop had its accesses, before LLVM moved them. */
#pragma once

#include "plan/plan.h"
#include "vectorize/pass/request.h"

/* From each access group to its place in that order. */
Map read_source_order(Arena *arena, const Request *request);

/* Where two accesses stood in the loop's body; or in a function's, if one call led to both. */
typedef struct {
    unsigned first, second;  /* 0 if LLVM merged the access from several, or made it */
    bool is_second_repeated; /* it is in an inner loop, and on no way out of one */
} Positions;
Positions source_positions(const Map *order, LLVMValueRef first, LLVMValueRef second);

/* Puts the arms of each branch back in that order, where both show their place. */
void restore_order_of_arms(Plan *plan, const Request *request);
