#pragma once

#include "vectorize/ordered/split.h"

/* Lists where the back's stores might change what the front has loaded, and has the front compute
 * what it takes to test that. False if some of it cannot be tested in time. */
bool find_hazards(Split *split);

/* The same for the accesses of different strands, and for what is held. */
bool find_strand_hazards(Split *split);

/* The one operand that is not fixed, of a step in an address that is linear in it; or null. */
LLVMValueRef linear_operand(const Roles *roles, LLVMValueRef inst);

/* Whether a store is to an address from the data, and updates what is there. */
bool may_collide(const Split *split, LLVMValueRef store);
