#pragma once

#include "vectorize/helpers/survey.h"

/* Inlines all that the loop with this header calls, to any depth. `pass` names the remarks, and is
 * null in a scratch function. The analyses are renewed. */
void inline_into_loop(Surveyor *surveyor, LLVMBasicBlockRef header, const char *pass);

/* For a loop that must keep its calls: gives it a copy that runs when there are enough trips for a
 * vector, and returns the copy's header; or null, if the trips are not known. */
LLVMBasicBlockRef copy_for_long_runs(Analyses *analyses, LLVMBasicBlockRef header);
