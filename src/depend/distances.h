/* How far apart, in each loop, the iterations are in which two references touch the same byte. */
#pragma once

#include "depend/checks.h"
#include "depend/references.h"

/* The second reference's iteration number less the first's, each counted from 0. A direction is a
 * range that lies on one side of 0. */
typedef struct {
    int64_t least, greatest;
} Distance;

/* These are bounds: the references need not meet at every distance within them, or at any. */
typedef struct {
    bool never_meet;
    /* From the root inwards, as deep as both go. Where the two are in different loops, a level
     * compares those as if they were fused. */
    VEC(Distance) levels;
    CheckVec checks; /* that all this rests on; they use no lanes */
} Distances;

Distances distances_between(Nest *nest, const Reference *first, const Reference *second);

static inline bool includes_zero(Distance distance) {
    return distance.least <= 0 && distance.greatest >= 0;
}
