/* Precision tuning: floating point to fixed point, guided by annotations. */
#pragma once

#include "bridge/passes.h"

/* Expects IR as clang emits it. */
extern const IrPass pass_precision;
extern const IrPass pass_precision_at_link;
extern const IrPass pass_precision_widening;

/* Named metadata, in a module that has been given fixed-point code. */
#define TUNED_MODULE "weft.precision.tuned"
