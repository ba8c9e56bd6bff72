#pragma once

#include "vectorize/emit/emitter.h"
#include "vectorize/math/vector_calls.h"

void emit_vector_call(Emitter *e, const Inst *call, const Variant *variant);
