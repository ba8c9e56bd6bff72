/* The memory that a nest touches through each of its arrays.
 *
 * Checks on pairs of accesses grow with the square of their number. These grow with the arrays that
 * are written: each is tested against all others at once. */
#pragma once

#include "depend/checks.h"
#include "depend/references.h"

typedef struct {
    Nest *nest;
    Map by_base, by_reference;
    unsigned count;
} Footprints;

/* Adds to `checks` that the arrays of two references are apart, where the first writes. False, with
 * no need for any check, if the footprint of either is unknown. The references must stay in place.
 */
bool separate_arrays(Footprints *footprints, const Reference *writer, const Reference *other,
                     CheckVec *checks);

/* Of ends that differ by a constant only the outermost is kept. False if there are too many. */
bool add_end(Nest *nest, PolynomialVec *ends, Polynomial end, bool is_high);
