#pragma once

#include "vectorize/pass/pass.h"

/* Where nothing says otherwise, takes a branch round a scalar call to be rare. */
void guess_slow_paths(Plan *plan, const Request *request);
