/* LLVM loads a field early if that cannot fault, even where the source would not look at it. Such
 * a value may never have been set, and Valgrind objects to a branch on it, frozen or not. */
#pragma once

#include "bridge/loops.h"

/* Whether a value is computed from such a load. */
bool may_be_loaded_early(LLVMValueRef value);

/* Whether more than tests for empty loops decides if a nest gets to one of its loops. */
bool is_optional_within(Analyses *analyses, const IrLoop *loop, const IrLoop *nest);

/* Whether the trips of such a loop are computed from such a load. */
bool may_have_unset_trips(Analyses *analyses, IrLoop *loop, const IrLoop *nest);
