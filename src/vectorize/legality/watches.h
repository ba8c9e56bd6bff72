/* Loads whose addresses no check ahead of the loop can bound, and which are tested as it runs. */
#pragma once

#include "depend/graph.h"
#include "plan/plan.h"

/* A load, and stores that in iteration n write within `start + step * n + [low, high)`. */
typedef struct {
    LLVMValueRef load, store; /* the first of those */
    Scev *start;
    int64_t step, low, high;
} Watch;
typedef VEC(Watch) WatchVec;

/* Settles a pair of references by a watch, if it can. The references' owners are the plan's. */
bool add_watch(Plan *plan, Nest *nest, Dependence edge, WatchVec *watches, CheckVec *checks);
