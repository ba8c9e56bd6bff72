/* How much a loop runs, by the user's profile if there is one. The branch model's guesses do not
 * count as one. */
#pragma once

#include "bridge/loops.h"

/* Marks a function whose weights and count are the model's. */
#define PREDICTED_ATTRIBUTE "weft-predicted"

bool has_real_count(LLVMValueRef function);

/* The mean trips for each start of the loop, or 0 if they were not measured. */
double measured_trips(const IrLoop *loop);

/* Whether the profile finds it cold, with all the loops inside it. With no profile, whether it is
 * an innermost loop in code that mostly reads or writes text. */
bool is_cold_loop(Analyses *analyses, const IrLoop *loop);
