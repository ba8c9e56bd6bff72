#pragma once

#include "bridge/loops.h"

/* For a nest that is about to get a test ahead of it. No instruction is erased. */
void spell_out_counters(Analyses *analyses, IrLoop *nest);
