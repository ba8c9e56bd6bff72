/* Passes that steer around faults of LLVM's own. */
#pragma once

#include "bridge/loops.h"

/* Runs first, on what flang has written, at every level of optimization. */
extern const IrPass pass_simd_reductions;

/* Runs before LLVM first simplifies calls of the library. */
extern const IrPass pass_checked_powers;

/* Runs whenever LLVM may have made an intrinsic of a call, and keeps that in its place. */
extern const IrPass pass_guarded_logs, pass_guarded_remainders;
extern const IrPass pass_guarded_log_loops; /* keeps LLVM's vectorizer from such calls */

/* These run just ahead of LLVM's vectorizer: two drop alias facts that it would misread, and the
 * third hides counters whose wrapping it would overlook. */
extern const IrPass pass_alias_scopes, pass_retyped_stores, pass_narrow_counters;

/* These follow that vectorizer. One keeps its masked loads from moving past its stores, and the
 * other keeps scalar arithmetic under its tests. */
void pin_masked_loads(LLVMValueRef function);
void anchor_scalar_copies(Analyses *analyses, LLVMValueRef function);

/* Precedes a pass that takes loads out of loops: for one loop, or for all if that is null. */
void unscope_optional_accesses(Analyses *analyses, LLVMValueRef function, IrLoop *loop);

/* These precede a pass that moves stores out of a loop, and one that reorders a block. */
void hide_types_of_invariant_stores(Analyses *analyses, LLVMValueRef function, IrLoop *loop);
void hide_types_of_later_stores(Analyses *analyses, LLVMValueRef function);
/* Undoes those two and pass_retyped_stores: in one loop, or everywhere if that is null. */
void restore_hidden_types(LLVMValueRef function, IrLoop *loop);

/* These precede and follow a pass that drops stores, or sinks them. */
void hold_stores_before_jumps(Analyses *analyses, LLVMValueRef function);
void release_held_stores(LLVMValueRef function);

/* These run on any function that is about to become machine code, and steer around faults there. */
extern const IrPass pass_wide_products, pass_unaligned_rounding, pass_ordered_stores,
    pass_signed_zeros;

/* So do these, but only where Weft has vectorized a loop. */
extern const IrPass pass_quiet_shifts, pass_short_products, pass_hoisted_vectors, pass_stale_lanes;
