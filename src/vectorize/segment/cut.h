/* Run a loop in segments, in each of which its addresses move by constant steps. */
#pragma once

#include "vectorize/segment/motion.h"

/* The headers of the new loops. The original one runs the iterations between segments. */
typedef struct {
    LLVMBasicBlockRef segment;
    LLVMBasicBlockRef round; /* around that and the original */
    LLVMBasicBlockRef rest;  /* a plain copy, for when there are no long segments */
} Segments;

/* The function's analyses are renewed, and its dead code is erased. */
Segments cut_into_segments(Motions *motions);
