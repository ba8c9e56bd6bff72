/* Tell the user what became of a loop, by clang's remarks and warnings and in the report. */
#pragma once

#include "vectorize/judge/verdict.h"

/* `is_final` is false if LLVM's own vectorizer may yet take the loop. */
void explain_refusal(const Verdict *verdict, bool is_final);

/* What an iteration would cost if the loop were left to LLVM. */
void explain_rival(const Verdict *verdict, double cost);

/* Called once the vector loops exist, while the original loop still does too. */
void explain_success(const Verdict *verdict, const Emission *emission);
