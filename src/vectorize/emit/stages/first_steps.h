/* The scalar iterations with which a search begins. */
#pragma once

#include "vectorize/emit/emitter.h"

/* The very first, with no loop. Stores how many they are in the slot `progress`, and returns the
 * loop's phis as they are after them. */
Map emit_opening(Emitter *e, LLVMValueRef progress);

/* Runs the iterations from `start` to `end`, `together` at a time. `values` has the loop's phis as
 * they are before that, and gets them as they are after. */
void emit_steps(Emitter *e, LLVMValueRef start, LLVMValueRef end, unsigned together, Map *values);
