/* What must hold at run time, dependences aside, for the vector loops to be used at all. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Gives the verdict's winner its Entry. */
void plan_entry(Verdict *verdict);

/* short_nests.c: may copy the loops around the verdict's. The analyses stay valid. */
void set_short_nest_apart(const Verdict *verdict);
