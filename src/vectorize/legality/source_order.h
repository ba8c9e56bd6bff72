/* The order in which a directive's loop had its accesses, before LLVM moved them. */
#pragma once

#include "plan/plan.h"
#include "vectorize/pass/request.h"

/* From each access group to its place in that order. */
Map read_source_order(Arena *arena, const Request *request);

/* 0 if LLVM merged the access from several, or made it. */
unsigned source_position(const Map *order, LLVMValueRef access);

/* Puts the arms of each branch back in that order, where both show their place. */
void restore_order_of_arms(Plan *plan, const Request *request);
