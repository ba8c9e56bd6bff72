/* The passes that turn directives into loop properties, and keep those true. */
#pragma once

#include "bridge/passes.h"

/* Turns the front end's markers into the properties of formats/loop_properties.h. It must run
 * before anything else changes the code. */
extern const IrPass pass_record_directives;

/* Withdraws what directives vouch for, before unrolling makes it untrue. */
extern const IrPass pass_expire_directives;

/* Defines and declares the vector variants of `declare simd` functions. ThinLTO vectorizes only once
 * the linker has dropped what nothing uses, so there the variants that it may call are kept. */
extern const IrPass pass_simd_variants, pass_simd_variants_for_thin_lto;
