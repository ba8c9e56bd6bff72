#pragma once

#include "depend/build_checks.h"
#include "vectorize/emit/emitter.h"

/* Goes on, in a new block, if that many iterations may run at once. */
void emit_checks(Emitter *e, const Dependences *dependences, unsigned lanes,
                 LLVMBasicBlockRef failed);
