/* LLVM's vectorizer runs on a copy of the loop, so nothing is guessed about which loops it
 * takes, or how. Its vector loops are then priced in the units of Weft's own. */
#include "vectorize/choose/rival.h"

#include "bridge/cloning.h"
#include "bridge/rehearsal.h"
#include "depend/loops.h"
#include "vectorize/choose/entry.h"
#include "vectorize/choose/excerpt.h"
#include "vectorize/choose/levels.h"
#include "vectorize/cost/ir_cost.h"

#include <math.h>

/* What a vector loop's counter moves by, or 0 if that is known only at run time, as with SVE. */
static unsigned lanes_of_loop(Evolution *evolution, IrLoop *loop) {
    LLVMValueRef counter = LLVMGetFirstInstruction(ir_loop_header(loop));
    if (!LLVMIsAPHINode(counter) || !type_is_integer(LLVMTypeOf(counter)))
        return 0;
    int64_t step = induction_of(scev_of(evolution, counter), loop).constant_step;
    return step > 0 && step <= UINT16_MAX ? (unsigned)step : 0;
}

static void add_stage(Rival *rival, RivalStage stage) {
    rival->is_unknown |= stage.lanes == 0 || rival->stage_count == MAX_STAGES;
    if (rival->is_unknown)
        return;
    unsigned at = rival->stage_count++;
    for (; at > 0 && rival->stages[at - 1].lanes < stage.lanes; at--)
        rival->stages[at] = rival->stages[at - 1];
    rival->stages[at] = stage;
}

/* LLVM's SLP vectorizer packs like statements within one iteration. It is slow, so it runs only if
 * this loop has enough accesses to pack. */
static bool may_pack_statements(const IrLoop *loop) {
    enum { LEAST_ACCESSES = 6 };
    unsigned accesses = 0;
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            accesses += pointer_of(inst) != NULL;
    return accesses >= LEAST_ACCESSES;
}

static Rival rehearse(const Plan *plan) {
    Rival rival = {0};
    Excerpt copy = excerpt_of(plan->arena, plan->analyses, plan->loop);
    ir_rehearse(LOOP_VECTORIZER, plan->analyses, copy.function);
    IrLoopVec loops = innermost_loops(plan->arena, plan->analyses, copy.function);
    vec_each (loop, loops)
        if (ir_loop_header(loop) != copy.header)
            add_stage(&rival,
                      (RivalStage){lanes_of_loop(evolution_of(plan->analyses, copy.function), loop),
                                   estimate_ir_cycles(plan, loop), has_vectors(loop)});
    ir_discard_copy(plan->analyses, copy.function);
    return rival;
}

double cost_when_packed(const Plan *plan) {
    if (!may_pack_statements(plan->loop))
        return INFINITY;
    Excerpt copy = excerpt_of(plan->arena, plan->analyses, plan->loop);
    ir_rehearse(SLP_VECTORIZER, plan->analyses, copy.function);
    IrLoop *loop = ir_loop_of_block(plan->analyses, copy.header);
    double cycles = has_vectors(loop) ? estimate_ir_cycles(plan, loop) : INFINITY;
    ir_discard_copy(plan->analyses, copy.function);
    return cycles;
}

bool is_vectorized_by_llvm(const Plan *plan) {
    Rival rival = rehearse(plan);
    return rival.is_unknown || rival.stages[0].has_vectors;
}

double cost_under_llvm(const Verdict *verdict) {
    Rival rival = rehearse(verdict->plan);
    if (rival.is_unknown)
        return 0;
    if (!rival.stages[0].has_vectors)
        return fmin(verdict->scalar_cost, cost_when_packed(verdict->plan));
    Choices choices =
        choices_of(&verdict->request, verdict->dependences, verdict->plan, verdict->scalar_cost);
    /* LLVM's vectors start with no test of traps. */
    double starts = choices.samples.trips.count / choices.samples.iterations;
    return cost_of_rival(&choices, &rival) - REQUIRED_GAIN * starts * cycles_to_test_traps(verdict);
}
