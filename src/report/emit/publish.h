/* Leave the finished reports in the IR, where other tools look for them. */
#pragma once

#include "report/track/tracker.h"

/* Puts each loop's root into its llvm.loop node, and links each lost loop to the loop before it.
 * With `spares_code`, a loop that has no property yet gets no root, as one could change its code.
 * A loop with no root keeps its marks. */
void publish_reports(Tracker *tracker, KnownFunction *known, bool spares_code);
