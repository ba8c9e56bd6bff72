/* From a loop to its ranked candidates. LLVM's code is left as it was. */
#pragma once

#include "vectorize/judge/verdict.h"

Verdict judge_loop(Arena *arena, Analyses *analyses, IrLoop *loop, Request request);

/* The same in two steps. The first is cheap, and tells what kind of loop it is. `evolution` is that
 * of a speculation, or null for LLVM's own. */
Verdict prepare_loop(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop,
                     Request request);
Verdict judge_prepared_loop(Verdict prepared);

/* The second step, with no try at speculation. */
Verdict judge_as_it_stands(Verdict verdict);

/* Another vector plan for a loop that has been judged, or null. */
Plan *plan_variant(const Verdict *verdict, PlanPhase phase, bool has_partial_vectors);
