/* Which elements of an array an iteration of the root is sure to have written, at each point. */
#pragma once

#include "depend/references.h"

typedef struct {
    bool *is_covered; /* by index: a read that sees only what its own iteration has written */

    /* Whether every iteration that writes at all writes every element that any does; and whether
     * they all do. The last such iteration then leaves all that the loop leaves. */
    bool writes_same_elements, always_writes;

    PolynomialVec assumed; /* not to be negative, besides what the references assume */
} Written;

/* The references have one base and known addresses, are in the order of a dependence graph, and
 * include all the writes that matter. A write has slack if it is to somewhere in that range; but
 * one by a memory intrinsic fills it. */
Written find_written(Nest *nest, ReferenceList references);
