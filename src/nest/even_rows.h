#pragma once

#include "bridge/passes.h"

/* Precedes the nest stage, and leaves UNTIDY_ATTRIBUTE where it changes a loop. */
extern const IrPass pass_even_rows;
