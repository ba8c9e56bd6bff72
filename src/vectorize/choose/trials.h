/* Rewrites of an innermost loop that make its addresses steady (vectorize/steady/). Each is first
 * tried on a copy of the function, and made only if a plan wins there. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Returns the header of the loop that is then to be vectorized. The analyses are renewed. */
typedef LLVMBasicBlockRef LoopRewrite(Arena *arena, Analyses *analyses, IrLoop *loop);

/* For a loop that has been judged as it stands; null if none gains. `trials` counts the copies. */
LoopRewrite *find_gainful_rewrite(const Verdict *verdict, unsigned *trials);
