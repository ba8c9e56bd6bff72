#pragma once

#include "plan/plan.h"

/* OP_SEXT or OP_ZEXT if that restores an integer from its low 32 bits, or else OP_BITCAST. */
Op extension_from_32_bits(const Plan *plan, const Inst *value);
