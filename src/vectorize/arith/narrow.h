/* What is known of the range of a 64-bit value. */
#pragma once

#include "plan/plan.h"

typedef struct {
    int64_t least, greatest;
} Range;

/* As a signed number, in the lanes that are on. */
Range range_of_integer(const Plan *plan, const Inst *value);

/* OP_SEXT or OP_ZEXT if that restores an integer from its low 32 bits, or else OP_BITCAST. */
Op extension_from_32_bits(const Plan *plan, const Inst *value);
