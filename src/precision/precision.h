/* Precision tuning: floating point to fixed point, guided by annotations. */
#pragma once

#include "bridge/passes.h"
#include "precision/convert/widening.h"

/* Expects IR as clang emits it. */
extern const IrPass pass_precision;
extern const IrPass pass_precision_at_link;
