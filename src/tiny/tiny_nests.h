/* Copies of a nest for small sizes. */
#pragma once

#include "bridge/loops.h"

#include <llvm-c/Core.h>

/* Whether a loop is small enough to copy, and has no call, beside which little would be saved. */
bool is_small_and_plain(const IrLoop *loop);

/* Returns a copy of an isolated nest, which runs in its place if the condition holds. */
IrLoop *copy_nest(Analyses *analyses, IrLoop *nest, LLVMValueRef condition);

/* Makes a nest the version that seldom runs, on which Weft spends nothing. */
void set_nest_aside(Analyses *analyses, IrLoop *nest);

/* For the nest around a loop that is about to be vectorized. The analyses stay up to date. */
void set_tiny_nest_apart(Analyses *analyses, IrLoop *loop);

/* For a nest that runs when a guard fails. The test goes in `ahead`, an empty block that leads to
 * the guard; or if that is null, just before the nest. This leaves the analyses stale. */
void set_tiny_fallback_apart(Analyses *analyses, IrLoop *nest, LLVMBasicBlockRef ahead);
