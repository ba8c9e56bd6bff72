/* Whether the stretches of memory that two references cover can overlap. These tests need no affine
 * subscripts. All but prove_apart speak of the iterations of a single root. */
#pragma once

#include "depend/checks.h"
#include "depend/references.h"

enum { MAX_LANES = 1024 };

/* Looks for a proof that running `first` for all lanes and then `second` is as good as running
 * them iteration by iteration. The proof may rest on checks and on a limit to the lanes. */
typedef struct {
    CheckVec checks;
    unsigned max_lanes;
    bool never_overlap; /* not even within one iteration */
} Proof;
bool prove_clear_by_lanes(Nest *nest, const Reference *first, const Reference *second,
                          Proof *proof);

/* The same for the stronger claim that they never overlap. */
bool prove_apart(Nest *nest, const Reference *first, const Reference *second, Proof *proof);

/* The least distance at which that is plainly not so, or 0. It is negative if `first` is the one
 * in the earlier iteration. */
int find_evident_conflict(Nest *nest, const Reference *first, const Reference *second);
