#pragma once

#include "vectorize/ordered/split.h"

/* The headers of the loops that were made. Those that a split does without are null. */
typedef struct {
    LLVMBasicBlockRef rounds, front;
    LLVMBasicBlockRef backs[MAX_STRANDS]; /* one, or the strands */
    LLVMBasicBlockRef restart, stretch;   /* round the others; the copy that runs rare paths */
} Built;

/* When the original loop does better. */
typedef struct {
    unsigned least_trips;
    bool yields_if_dense, yields_if_sparse; /* after a round in which nearly all, or none, hit */
} SplitTerms;

/* Puts the rounds ahead of an isolated loop, which runs what they leave: mostly the last
 * iteration, and what the terms give it. If it cannot, `rounds` is null and
 * the loop does what it did. Either way the function's analyses are stale. */
Built build_split(const Split *split, SplitTerms terms);
