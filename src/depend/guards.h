/* Branches in a nest that skip some writes only when a size is tiny, as those around its loops do.
 */
#pragma once

#include "depend/references.h"

enum { MAX_FLAGS = 3 };

typedef struct {
    Map skipped;           /* a block to the successor that it does not take, */
    PolynomialVec assumed; /* if none of these is negative */

    /* The conditions of branches that go the same way in every iteration, if there are several on
     * one. Each way is looked at by itself. */
    ValueVec flags;
} Guards;

/* Those that lead to any write among `references`. */
Guards find_guards(Nest *nest, ReferenceList references);

/* Whether a branch is never taken. `settings` has a bit for each flag, which is its value. */
bool is_skipped_edge(const Guards *guards, unsigned settings, LLVMBasicBlockRef from,
                     LLVMBasicBlockRef to);
