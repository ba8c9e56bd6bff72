/* Which values of a search can be computed again from an iteration's number. steps.h does that. */
#pragma once

#include "search/search.h"

/* Whether a phi follows from the elements of earlier iterations. If so, this lengthens the trails
 * of their streams. */
bool take_echo(Search *search, LLVMValueRef phi);

bool can_replay_store(const Search *search, LLVMValueRef store);

/* Whether a value follows from counters and from values outside the loop, with no load. */
bool follows_from_counters(const Search *search, LLVMValueRef value);
