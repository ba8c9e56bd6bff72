/* The border between Weft's vectorizer and LLVM's, which runs later. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Whether LLVM is sure to vectorize a loop that Weft could, and to get it right. */
bool is_left_to_llvm(const Verdict *verdict);

/* Whether a prepared innermost loop is of a kind that LLVM does not vectorize unasked. */
bool is_beyond_llvm(const Verdict *verdict);

/* Whether LLVM must not act on the directive of a loop that Weft refused: it would trust more than
 * was promised, or could only repeat the warning. */
bool should_withdraw_directive(const Verdict *verdict);
