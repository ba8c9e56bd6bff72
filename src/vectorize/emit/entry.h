/* What must hold at run time, dependences aside, for the vector loops to be used at all. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Gives the verdict's winner its Entry. */
void plan_entry(Verdict *verdict);

/* `inner_back_edges` may be null, and the inner loop then counts as long. */
LLVMValueRef build_is_long_enough(LLVMBuilderRef builder, const Entry *entry, LLVMValueRef trips,
                                  LLVMValueRef inner_back_edges);

/* short_nests.c: may copy the loops around the verdict's. The analyses stay valid. */
void set_short_nest_apart(const Verdict *verdict);

/* As estimate_cycles, if each inner loop of unknown length ends almost at once. */
double estimate_light_cycles(Plan *plan, TargetInfo *target, Layout layout);
