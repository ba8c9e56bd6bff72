#pragma once

#include "runtime/statement_temporaries.h"

/* If the temporary is of an assignment, gives that a version which needs none. */
void skip_copy(Temporary *t);
