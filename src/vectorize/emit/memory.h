#pragma once

#include "vectorize/emit/emitter.h"

void emit_access(Emitter *e, const Inst *access);
