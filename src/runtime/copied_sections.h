#pragma once

#include "runtime/statement_temporaries.h"

/* Returns whether the temporary is of an assignment, which now has a version that needs none. */
bool skip_copy(Temporary *t);
