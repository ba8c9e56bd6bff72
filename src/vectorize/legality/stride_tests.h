/* At -O3 flang gives each innermost loop over assumed-shape arrays a version for when they are
 * contiguous. A loop around those is planned with that version alone. */
#pragma once

#include "vectorize/legality/descriptors.h"

/* Adds the conditions of the branches to those versions, as likely to be true. */
void add_stride_tests(Arena *arena, IrLoop *loop, StrideVec *strides);

/* Whether a load is of a descriptor's first field, and a stride further on in it has been tested by
 * the time that `loop` starts. It can be done there too. */
bool reads_tested_descriptor(Analyses *analyses, const IrLoop *loop, LLVMValueRef load);
