#pragma once

#include "bridge/passes.h"

#include <stdbool.h>

/* Those that `collapse` has asked for, and perhaps any others. The graph stays as it is. */
bool join_rows_of(LLVMValueRef function, Analyses *analyses, bool takes_unasked);
