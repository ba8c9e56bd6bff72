/* Which loops Weft looks at, and which it leaves to LLVM's vectorizer, which runs later. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Whether Weft looks at a loop that no directive asks it to. */
bool may_take_unasked(Analyses *analyses, IrLoop *loop);

/* Whether LLVM would follow the directive of a loop that Weft could vectorize, and get it right. */
bool is_safe_with_llvm(const Verdict *verdict);

/* Whether LLVM must not act on the directive of a loop that Weft refused: it would trust more than
 * was promised, or could only repeat the warning. */
bool should_withdraw_directive(const Verdict *verdict);
