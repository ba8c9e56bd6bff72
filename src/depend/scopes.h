/* Alias scopes are what is left of `restrict`, or of Fortran's rule for arguments, once a function
 * is inlined. They hold for one call, so they speak for a nest only if all of it is in that call.
 */
#pragma once

#include "depend/nest.h"

/* Whether two accesses of the nest never meet, in any two of its iterations. */
bool are_apart_by_scopes(Nest *nest, LLVMValueRef first, LLVMValueRef second);

/* For an access that is copied or moved to where they do not hold. */
void drop_alias_scopes(LLVMValueRef access);
