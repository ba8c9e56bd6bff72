/* How much machine code a loop may turn into. LLVM's later passes and its back end take about as
 * long for each instruction, scalar or vector, so this bounds the time to compile it. */
#pragma once

#include "vectorize/cost/candidates.h"

/* Estimated instructions, for one copy of a vector plan. */
double code_size(Plan *plan, Layout layout);

/* For all of a loop's stages and phases together. Only the smallest candidate may exceed it. */
double code_budget(const Request *request);

/* Past this, even the smallest is refused. */
double code_limit(const Plan *plan);
