/* Advice that has been tried: the loop is planned again as if the user had taken it. */
#pragma once

#include "report/report.h"

/* Adds the mildest remedy that would get the loop vectorized at a gain, if there is one. The
 * analyses must be the report's own, since planning fills their caches. */
void advise_on_loop(Analyses *analyses, IrLoop *loop, Report *report);
