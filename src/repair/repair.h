/* Passes that steer around faults of LLVM's own. */
#pragma once

#include "bridge/passes.h"

/* Runs whenever LLVM may have made an intrinsic of a call, and keeps that in its place. */
extern const IrPass pass_guarded_logs;
extern const IrPass pass_guarded_log_loops; /* keeps LLVM's vectorizer from such calls */

/* These run just ahead of LLVM's vectorizer: two drop alias facts that it would misread, and the
 * third hides counters whose wrapping it would overlook. */
extern const IrPass pass_alias_scopes, pass_retyped_stores, pass_narrow_counters;

/* These run just after it: one keeps its masked loads from moving past its stores, and the other
 * undoes pass_retyped_stores. */
void pin_masked_loads(LLVMValueRef function);
void restore_hidden_types(LLVMValueRef function);

/* These run on any function that is about to become machine code, and steer around faults there. */
extern const IrPass pass_quiet_shifts, pass_wide_products, pass_unaligned_rounding;
