#pragma once

#include "vectorize/ordered/split.h"

/* Lists where the back's stores might change what the front has loaded, and has the front compute
 * what it takes to test that. False if some of it cannot be tested in time. */
bool find_hazards(Split *split);

/* The index or counter that an address is a linear function of. */
LLVMValueRef root_of_address(const Roles *roles, LLVMValueRef pointer, bool *is_unsigned);

/* The operand through which a step of that function comes from the root; or null. */
LLVMValueRef linear_operand(const Roles *roles, LLVMValueRef inst);
