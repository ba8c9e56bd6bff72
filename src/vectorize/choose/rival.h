/* An innermost loop gets the better of Weft's plan and LLVM's. */
#pragma once

#include "vectorize/judge/verdict.h"

bool is_vectorized_by_llvm(const Plan *plan);

/* Estimated cycles for each iteration, if the loop is left to LLVM; 0 if there is no telling. */
double cost_under_llvm(const Verdict *verdict);

/* The same if it only packs like statements within an iteration; or infinity. */
double cost_when_packed(const Plan *plan);
