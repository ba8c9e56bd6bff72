/* LLVM's vectorizer runs on a copy of the function, so nothing is guessed about which loops it
 * takes, or how. Its vector loops are then priced in the units of Weft's own. */
#include "vectorize/choose/rival.h"

#include "bridge/cloning.h"
#include "bridge/rehearsal.h"
#include "depend/loops.h"
#include "vectorize/choose/entry.h"
#include "vectorize/choose/levels.h"
#include "vectorize/cost/ir_cost.h"

#include <math.h>

static const char TAG[] = "weft.rehearsed"; /* which the vector loops inherit */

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

typedef struct {
    LLVMBasicBlockRef header; /* in the copy, where it stays that of the scalar loop */
    Rival *rival;
} Tagged;
typedef VEC(Tagged) TaggedVec;

static TaggedVec tag_loops(Rivals *rivals, const Plan *plan, LLVMValueRef copy) {
    TaggedVec tagged = {0};
    LLVMBasicBlockRef original = LLVMGetFirstBasicBlock(plan->function);
    each_ir_block (block, copy) {
        IrLoop *loop = ir_loop_of_block(plan->analyses, block);
        if (loop && ir_loop_header(loop) == block && ir_loop_child_count(loop) == 0) {
            vec_push(rivals->arena, &tagged, (Tagged){block, NEW(rivals->arena, Rival)});
            map_put(rivals->arena, &rivals->loops, original, vec_last(tagged).rival);
            ir_loop_set_id(loop, loop_id_with_number(plan->context, ir_loop_id(loop), TAG,
                                                     (int32_t)tagged.count));
        }
        original = LLVMGetNextBasicBlock(original);
    }
    return tagged;
}

/* LLVM's SLP vectorizer packs like statements within one iteration. It is slow, so it runs only if
 * this loop has enough accesses to pack. */
static bool may_pack_statements(const IrLoop *loop) {
    enum { LEAST_ACCESSES = 6 };
    unsigned accesses = 0;
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++)
        each_ir_inst (inst, ir_loop_block(loop, i))
            accesses += pointer_of(inst) != NULL;
    return accesses >= LEAST_ACCESSES;
}

static void rehearse(Rivals *rivals, const Plan *plan, bool with_slp) {
    LLVMValueRef copy = ir_scratch_copy(plan->function);
    TaggedVec tagged = tag_loops(rivals, plan, copy);
    ir_rehearse_vectorizer(plan->analyses, copy, with_slp);

    IrLoopVec loops = innermost_loops(rivals->arena, plan->analyses, copy);
    vec_each (loop, loops) {
        int64_t tag = loop_id_number(ir_loop_id(loop), TAG, 0);
        if (tag == 0)
            continue;
        Tagged own = tagged.items[tag - 1];
        if (own.header != ir_loop_header(loop))
            add_stage(own.rival,
                      (RivalStage){lanes_of_loop(evolution_of(plan->analyses, copy), loop),
                                   estimate_ir_cycles(plan, loop), has_vectors(loop)});
        else if (has_vectors(loop))
            own.rival->packed_cycles = estimate_ir_cycles(plan, loop);
    }
    ir_discard_copy(plan->analyses, copy);
    rivals->is_rehearsed = true;
    rivals->has_slp = with_slp;
}

static Rival rival_of(Rivals *rivals, const Plan *plan) {
    bool wants_slp = may_pack_statements(plan->loop);
    if (!rivals->is_rehearsed || (wants_slp && !rivals->has_slp))
        rehearse(rivals, plan, wants_slp);
    const Rival *rival = map_get(&rivals->loops, ir_loop_header(plan->loop));
    return rival ? *rival : (Rival){0};
}

bool is_vectorized_by_llvm(Rivals *rivals, const Plan *plan) {
    Rival rival = rival_of(rivals, plan);
    return rival.is_unknown || rival.stages[0].has_vectors;
}

double cost_under_llvm(Rivals *rivals, const Verdict *verdict) {
    Rival rival = rival_of(rivals, verdict->plan);
    if (rival.is_unknown)
        return 0;
    if (!rival.stages[0].has_vectors)
        return fmin(verdict->scalar_cost, rival.packed_cycles ?: INFINITY);
    Choices choices =
        choices_of(&verdict->request, verdict->dependences, verdict->plan, verdict->scalar_cost);
    /* LLVM's vectors start with no test of traps. */
    double starts = choices.samples.trips.count / choices.samples.iterations;
    return cost_of_rival(&choices, &rival) - REQUIRED_GAIN * starts * cycles_to_test_traps(verdict);
}
