/* Indices in 32-bit arithmetic that nothing says will not wrap around: unsigned ones, and signed
 * ones whose flags LLVM dropped when it regrouped them. A check ahead of the loop settles it. */
#pragma once

#include "vectorize/dependence.h"

/* Adds those checks, and fills `exact_indices`, which pass_exact_indices then uses. */
void assume_no_wrapping(Plan *plan, Dependences *dependences);
