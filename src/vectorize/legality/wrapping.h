/* Arithmetic on the loop counters that nothing says will not wrap around: unsigned, or signed with
 * flags that LLVM dropped when it regrouped it. A check ahead of the loop settles it. */
#pragma once

#include "vectorize/legality/dependence.h"

/* Adds those checks, and maps LLVM values to Polynomials: an index to the one that it then equals,
 * and a compare to the difference between its sides. The plan needs its shapes. */
const Map *assume_no_wrapping(Plan *plan, Dependences *dependences);

/* The plan's form of an inner loop, if that is around `block`. */
Region *region_counted_by(const Block *block, const IrLoop *loop);
