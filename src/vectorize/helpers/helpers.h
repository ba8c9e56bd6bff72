/* Inline the functions that a loop calls, where that lets the loop be vectorized. */
#pragma once

#include "bridge/passes.h"

/* Marks the functions that it has changed, which LLVM's scalar passes must then see again. */
#define INLINED_ATTRIBUTE "weft-inlined"

extern const IrPass pass_inline_helpers;
