#pragma once

#include "vectorize/emit/plan.h"

/* As emit_sweep, for a compacted stage. */
LLVMValueRef emit_chunks(Emitter *e, const Compaction *compaction, Sweep *all);
