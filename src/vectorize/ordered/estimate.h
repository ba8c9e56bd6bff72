/* Whether a split pays, whatever the data. */
#pragma once

#include "vectorize/judge/verdict.h"
#include "vectorize/ordered/build.h"

enum { FEWEST_SPLIT_TRIPS = 8 };

/* In cycles for an iteration, where every branch is foreseen. */
typedef struct {
    double quiet, whole; /* of the original: one that only tests, and one that does all */
    double front, back;
    const char *obstacle; /* to the front's vectors; or null */
    bool is_inner;        /* to another loop */
} Estimate;

/* As far as it can be had before the split is built. */
Estimate count_instructions(const Split *split);

/* Completes the estimate. The terms have no least trips if the split does not pay. */
SplitTerms weigh_split(Estimate *estimate, const Split *split, Built built, const Request *request);

/* The same where the caller has added up the strands' fronts, and taken the longest back. */
SplitTerms weigh_strands(const Estimate *estimate, const Request *request);
double cycles_in_vectors(Arena *arena, Analyses *analyses, LLVMBasicBlockRef header,
                         const Request *request);

/* For a part of the loop that made `request`. */
Verdict judge_part(Arena *arena, Analyses *analyses, LLVMBasicBlockRef header,
                   const Request *request);
