/* An innermost loop gets the better of Weft's plan and LLVM's. */
#pragma once

#include "vectorize/judge/verdict.h"

/* What LLVM's vectorizer makes of each loop of a function, once one has asked. */
typedef struct {
    Arena *arena;
    bool is_rehearsed, has_slp;
    Map loops; /* a header to its Rival */
} Rivals;

bool is_vectorized_by_llvm(Rivals *rivals, const Plan *plan);

/* Estimated cycles for each iteration, if the loop is left to LLVM; 0 if there is no telling. */
double cost_under_llvm(Rivals *rivals, const Verdict *verdict);
