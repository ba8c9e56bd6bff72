#pragma once

#include "depend/subscripts.h"

/* A value from `low` up to `low + slack`. The slack has no counter in it. */
typedef struct {
    Polynomial low, slack;
} Bounds;

/* Of a pointer as it is used in `loop`, counted from `origin` unless that is null. Both parts are
 * unknown if either is. */
Bounds bounds_of_address(Nest *nest, LLVMValueRef address, LLVMValueRef origin, IrLoop *loop,
                         PolynomialVec *assumed);

/* Widens bounds, and narrows what is assumed, until they hold for all entries of the tables of
 * integers in them. */
Bounds bounds_over_entries(Nest *nest, Bounds bounds, PolynomialVec *assumed);
