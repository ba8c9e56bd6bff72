#pragma once

#include "vectorize/pass/request.h"

/* Whether an innermost loop that stays scalar would gain by running two rows at once (pairing.h).
 */
bool has_rows_to_pair(Analyses *analyses, IrLoop *loop, const Request *request);

/* The function's analyses are stale afterwards, and it needs tidying. */
void pair_rows(Analyses *analyses, IrLoop *loop);
