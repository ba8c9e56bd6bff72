/* What must hold at run time, dependences aside, for the vector loops to be used at all. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Gives the verdict's winner its Entry. */
void plan_entry(Verdict *verdict);

/* Each time that the loop starts. In a nest, the answer is kept. */
double cycles_to_test_traps(const Verdict *verdict);
