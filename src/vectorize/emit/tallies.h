#pragma once

#include "vectorize/emit/emitter.h"

void start_tally(Emitter *e, unsigned index);
void emit_tally_inst(Emitter *e, const Inst *tally);

/* What the tallies of a total have gathered in this leg, as an i64; or null if it has none. */
LLVMValueRef emit_tallied(Emitter *e, unsigned total);
