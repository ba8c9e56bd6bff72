#pragma once

#include "vectorize/emit/emitter.h"

void emit_carried_inst(Emitter *e, const Inst *inst);
void emit_carried_start(Emitter *e); /* from scalars to vectors, ahead of a stage */
void emit_carried_end(Emitter *e);   /* and back, after it */
