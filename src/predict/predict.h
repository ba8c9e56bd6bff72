/* Learned branch probabilities: where in the pipeline they are inferred, and features dumped. */
#pragma once

#include "bridge/passes.h"

/* Adds what the options ask for at this slot, if anything. At the optimizer's start it must come
 * first, where LLVM applies a context-sensitive profile; elsewhere, last. */
void predict_fill_slot(const PipelineSlot *slot);

/* For opt. The first brings IR to where -O2 applies profiles; the others take it as it stands. */
extern const IrPass pass_profile_prelude, pass_predict, pass_dump_branches;
