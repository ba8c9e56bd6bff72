#pragma once

#include "vectorize/emit/emitter.h"

typedef VEC(Scev *) ScevVec;

/* What has to be among the emitter's invariants first. */
ScevVec inputs_of_checks(const Dependences *dependences);

/* Goes on, in a new block, if that many iterations may run at once. */
void emit_checks(Emitter *e, const Dependences *dependences, unsigned lanes,
                 LLVMBasicBlockRef failed);
