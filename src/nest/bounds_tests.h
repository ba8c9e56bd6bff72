#pragma once

#include "bridge/passes.h"

/* Precedes the other passes of this folder, and leaves UNTIDY_ATTRIBUTE where it changes a loop. */
extern const IrPass pass_bounds_tests;
