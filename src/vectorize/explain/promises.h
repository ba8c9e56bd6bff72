/* What a user would vouch for by putting a directive on a loop. Only advice asks this. */
#pragma once

#include "vectorize/judge/verdict.h"

/* For a loop that was planned as if it had the directive. Adds what must hold, in the user's words;
 * or fails, if the promise is likely false. */
bool list_promises(const Verdict *verdict, StringVec *conditions);

/* The clauses that `omp simd` needs, each after a blank; null if some variable cannot be in one. */
const char *simd_clauses(const Verdict *verdict);
