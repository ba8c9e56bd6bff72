/* Rewrites of a loop, as a rule an innermost one, that make its addresses steady
 * (vectorize/steady/), or bring out what it carries (vectorize/expose/). Each is first tried on a
 * copy of the function, and made only if a plan wins there. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Returns the header of the loop that is then to be vectorized. The analyses are renewed. */
typedef LLVMBasicBlockRef LoopRewrite(Arena *arena, Analyses *analyses, IrLoop *loop,
                                      bool has_rival);

typedef struct {
    LoopRewrite *rewrite; /* null if none gains */
    bool has_rival;       /* LLVM would vectorize the loop as it stands */
} Rewriting;

/* Whether another trial may be made. `copied` counts the instructions in all of the copies. */
bool can_afford_copy(LLVMValueRef function, unsigned *copied);

/* For a loop that has been judged as it stands. */
Rewriting find_gainful_rewrite(const Verdict *verdict, unsigned *copied);
