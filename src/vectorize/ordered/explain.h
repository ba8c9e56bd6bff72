#pragma once

#include "vectorize/ordered/estimate.h"

/* Tells the report which loop does what. The front's vectors are described as any loop's are. */
void explain_split(const Split *split, Built built, LLVMBasicBlockRef original,
                   LLVMMetadataRef location);

/* For -Rpass-analysis. */
void explain_estimate(Arena *arena, IrLoop *loop, const Split *split, const Estimate *estimate);
