/* Which loops Weft looks at, and which it leaves to LLVM's vectorizer, which runs later. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Whether Weft looks at a loop that no directive asks it to. */
bool may_take_unasked(IrLoop *loop);

/* Whether LLVM is sure to vectorize a loop that Weft could, and to get it right. */
bool is_left_to_llvm(const Verdict *verdict);

/* Whether a prepared innermost loop is of a kind that LLVM does not vectorize unasked. */
bool is_beyond_llvm(const Verdict *verdict);

/* Whether such a loop seems to store every field of a struct, and is worth planning for that; and
 * whether its vector plan then does better than LLVM would. */
bool has_fields_to_pack(const Verdict *verdict);
bool packs_better_than_llvm(const Plan *plan);

/* Whether LLVM must not act on the directive of a loop that Weft refused: it would trust more than
 * was promised, or could only repeat the warning. */
bool should_withdraw_directive(const Verdict *verdict);
