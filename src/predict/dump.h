/* The third step of training: write each branch's features beside its measured probability. */
#pragma once

#include "bridge/profiles.h"

/* These work on a copy, so that dumping changes no code. */

/* Where profiles are applied, or on the IR as it stands if the prelude is null. A profile that
 * does not fit is an error, even if no dump is asked for. */
void dump_early_branches(LLVMModuleRef module, const ProfilePrelude *prelude);

/* On the final IR, whose weights are taken for the truth wherever a function has a real count. */
void dump_late_branches(LLVMModuleRef module, bool (*has_real_count)(LLVMValueRef function));

/* Replaces the module's weights by those of the context-sensitive profile. */
void apply_late_profile(LLVMModuleRef module);
