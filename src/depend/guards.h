/* Branches in a nest that skip some writes only when a size is tiny, as those around its loops do.
 */
#pragma once

#include "depend/references.h"

typedef struct {
    Map skipped;           /* a block to the successor that it does not take, */
    PolynomialVec assumed; /* if none of these is negative */
} Guards;

/* Those that lead to any write among `references`. */
Guards find_guards(Nest *nest, ReferenceList references);
