/* What a directive cannot vouch for, though only inlining shows that it is in the loop. */
#pragma once

#include "bridge/loops.h"

/* Adds those calls and accesses to the loop's LOOP_SERIAL_ACCESSES. Returns whether there are any.
 */
bool mark_serial_accesses(Analyses *analyses, IrLoop *loop);
