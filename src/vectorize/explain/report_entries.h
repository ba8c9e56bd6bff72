/* The vectorizer's part of the optimization report. */
#pragma once

#include "vectorize/judge/verdict.h"

void report_refusal(const Verdict *verdict);
void report_success(const Verdict *verdict, const Emission *emission);

/* "8 x 2 whole, then 4 x 1 masked" */
const char *describe_candidate(Arena *arena, const Candidate *candidate);
