/* Passes over the vector code that run last, where LLVM cannot undo them. They pick instructions
 * that the target has, and carry masks in the width of their data. */
#pragma once

#include "bridge/passes.h"

extern const IrPass pass_cheapen, pass_recurrences, pass_small_switches, pass_widen_masks;
