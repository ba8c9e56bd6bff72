/* The passes that turn directives into loop properties, and keep those true. */
#pragma once

#include "bridge/passes.h"

/* Turns the front end's markers into the properties of formats/loop_properties.h. It must run
 * before anything else changes the code. */
extern const IrPass pass_record_directives;

/* Does the same for flang, which has no markers, from what its IR still shows of each directive. */
extern const IrPass pass_record_fortran;

/* Gives the loops that flang writes for OpenMP counters that LLVM can follow. */
extern const IrPass pass_fortran_counters;

/* Withdraws what directives vouch for. That must follow each of LLVM's passes, named by its class,
 * that regroups iterations. It changes only loop IDs, so every analysis stays valid. */
void expire_directives(LLVMValueRef function);
bool regroups_iterations(const char *pass, size_t length);

/* Whether a directive's loop has stores that are to stay in their own branches. */
bool has_unmerged_stores(LLVMValueRef function);

/* Keeps LLVM from taking a plain `omp for` loop for a simd loop. */
extern const IrPass pass_unmark_worksharing;

extern const IrPass pass_unroll_and_jam;

/* Defines and declares the vector variants of `declare simd` functions. ThinLTO vectorizes only
 * once the linker has dropped what nothing uses, so there the variants that it may call are kept.
 */
extern const IrPass pass_simd_variants, pass_simd_variants_for_thin_lto;
