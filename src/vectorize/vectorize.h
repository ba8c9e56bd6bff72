/* Weft's vectorizer, as passes over LLVM IR. */
#pragma once

#include "bridge/passes.h"

extern const IrPass pass_vectorize;
extern const IrPass pass_vectorize_directed; /* only the loops that a directive asks for */

/* These run last, where LLVM cannot undo them. They pick instructions that the target has, and
 * carry masks in the width of their data. */
extern const IrPass pass_cheapen, pass_widen_masks;
