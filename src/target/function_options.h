/* Under LTO, code is generated long after its flags were given, and beside code with other flags.
 * So the options that are marked `is_carried` travel with each function, as its attributes. */
#pragma once

#include "bridge/passes.h"
#include "options/skipped_passes.h"

/* Marks a function in which Weft has vectorized a loop, for the passes that run last. */
#define VECTORIZED_ATTRIBUTE "weft-vectorized"

/* Records those options that differ from their defaults. */
extern const IrPass pass_carry_options;

/* This process's options, with those that the function carries in their place. */
Options options_of(LLVMValueRef function);

static inline bool skips_pass(LLVMValueRef function, const char *pass) {
    Options all = options_of(function);
    return is_skipped(&all, pass);
}
