/* Passes that better the code that flang writes for arrays. Each file says how. */
#pragma once

#include "bridge/passes.h"

/* These take the IR as flang first writes it. */
extern const IrPass pass_inline_findloc, pass_inline_spread, pass_inline_norm2;
extern const IrPass pass_inline_assignments;
extern const IrPass pass_byte_columns;

/* This takes it with variables in registers, and loops as they were. */
extern const IrPass pass_implied_loops, pass_masked_assignments;

/* These take it once LLVM has simplified it. */
extern const IrPass pass_fixed_temporaries;
extern const IrPass pass_skip_temporaries;
extern const IrPass pass_small_temporaries;
