#pragma once

#include "vectorize/emit/emitter.h"

void emit_call(Emitter *e, const Inst *call);
void emit_serial_run(Emitter *e, const Inst *serial);
