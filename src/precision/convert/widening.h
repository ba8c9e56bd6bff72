#pragma once

#include "bridge/passes.h"

extern const IrPass pass_precision_widening;

/* Named metadata, in a module that has been given fixed-point code. */
#define TUNED_MODULE "weft.precision.tuned"
