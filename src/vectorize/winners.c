#include "vectorize/winners.h"

#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/rewrite.h"
#include "vectorize/explain/diagnostics.h"

enum { MAX_WAITING = 48 }; /* each holds on to its plans */

void add_winner(Winners *winners, const Verdict *verdict) {
    const Candidate *winner = &verdict->candidates.items[0];
    for (unsigned i = 0; i < winner->stage_count; i++)
        if (is_wide(winner->stages[i].plan, winner->stages[i].layout))
            allow_wide_vectors(&verdict->plan->machine, verdict->plan->function);
    Skeleton *skeleton = prepare_emission(winner, verdict->jam, verdict->dependences);
    vec_push(winners->arena, &winners->waiting, (Winner){*verdict, skeleton});
}

/* Scalar evolution sees through the phis at an exit, and could have a later loop ask for a value
 * that the waiting plan does not provide. It does not see through a freeze. */
static void hide_results(LLVMBuilderRef builder, LLVMBasicBlockRef exit) {
    LLVMValueRef first_other = LLVMGetFirstInstruction(exit);
    while (LLVMIsAPHINode(first_other))
        first_other = LLVMGetNextInstruction(first_other);
    LLVMPositionBuilderBefore(builder, first_other);
    each_ir_phi (phi, exit) {
        if (!type_is_integer(LLVMTypeOf(phi)) && !type_is_pointer(LLVMTypeOf(phi)))
            continue;
        LLVMValueRef frozen = LLVMBuildFreeze(builder, phi, "");
        LLVMReplaceAllUsesWith(phi, frozen);
        LLVMSetOperand(frozen, 0, phi);
    }
}

bool let_winner_wait(Winners *winners) {
    const Verdict *verdict = &vec_last(winners->waiting).verdict;
    if (winners->waiting.count == MAX_WAITING || verdict->jam || !verdict->plan->ends_at_latch)
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_latch(verdict->loop));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(verdict->plan->context);
    hide_results(builder, LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) ==
                                                       ir_loop_header(verdict->loop)));
    LLVMDisposeBuilder(builder);
    return true;
}

bool winners_depend_on(const Winners *winners, const IrLoop *loop) {
    vec_each (winner, winners->waiting)
        if (ir_dominates(winner.verdict.plan->analyses, ir_loop_header(loop),
                         ir_loop_header(winner.verdict.loop)))
            return true;
    return false;
}

void emit_winners(Winners *winners) {
    if (winners->waiting.count == 0)
        return;
    vec_each (winner, winners->waiting) {
        Emission emission = emit_prepared(winner.skeleton);
        explain_success(&winner.verdict, &emission);
    }
    Plan any = *winners->waiting.items[0].verdict.plan;
    vec_each (winner, winners->waiting)
        arena_free(winner.verdict.plan->arena);
    winners->waiting.count = 0;
    ir_remove_unreachable_blocks(any.analyses, any.function);
}
