#pragma once

#include "vectorize/emit/emitter.h"

void emit_fact(Emitter *e, const Inst *inst); /* an `assert` or a `touch` */
