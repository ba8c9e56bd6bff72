#pragma once

#include "depend/build_checks.h"
#include "vectorize/emit/emitter.h"

typedef struct {
    unsigned most;
    LLVMValueRef is_short; /* whether the loop is too short for that many; or null */
    unsigned if_short;
} LanesAtOnce;

/* Goes on, in a new block, if that many iterations may run at once. */
void emit_checks(Emitter *e, const Dependences *dependences, LanesAtOnce lanes,
                 LLVMBasicBlockRef failed);
