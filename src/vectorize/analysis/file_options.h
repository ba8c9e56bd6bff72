/* Under LTO, code is generated long after its flags were given, and beside code with other flags.
 * So the options that are marked `is_carried` travel with each function, as its attributes. */
#pragma once

#include "bridge/passes.h"
#include "options/options.h"

/* Records those that differ from their defaults. */
extern const IrPass pass_carry_options;

/* This process's options, with those that the function carries in their place. */
Options options_of(LLVMValueRef function);
