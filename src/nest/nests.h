/* The nest stage, which reorders whole loop nests ahead of the vectorizer. See docs/nests.md. */
#pragma once

#include "bridge/passes.h"

extern const IrPass pass_nests;

/* On a function with new nests, until LLVM has cleaned up after them. */
#define UNTIDY_ATTRIBUTE "weft-untidy"

/* These follow that and its clean-up. The second is for when only directives are heeded. */
extern const IrPass pass_join_rows, pass_join_collapsed_rows;

/* By its attributes, its options and its target. */
bool may_reorder_nests(LLVMValueRef function, Analyses *analyses);
