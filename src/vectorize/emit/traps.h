/* Vector code raises floating-point exceptions that the source does not: in lanes that are off, in
 * compares that signal, and where it does integer work in floating point. So it runs only while
 * none of them traps. */
#pragma once

#include "vectorize/emit/emitter.h"

bool may_trap_anew(const Plan *plan);

/* Reading the control register is slow, so the answer is kept throughout the loops around this one
 * that cannot change it. This needs the function's analyses. */
void prepare_trap_test(Emitter *e);

/* Does nothing unless it was prepared. */
void emit_trap_test(Emitter *e, LLVMBasicBlockRef trapping);
