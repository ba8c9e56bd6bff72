/* Shared by the files that work out how each load and store finds its elements. */
#pragma once

#include "vectorize/passes.h"

/* A value that is strided as long as `holds` is true, which is tested at run time. */
typedef struct {
    Inst *first; /* its value in lane 0 */
    int64_t stride;
    Inst *holds;
} Guess;

/* Sees through what keeps an index from being strided only now and then: wrapping around, clamping
 * to a border, a remainder. Builds the test at the cursor. */
bool guess_stride(Builder *b, Inst *value, Guess *guess);
