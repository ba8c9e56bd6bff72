/* A stretch doubles in length for as long as the rare path keeps coming soon after it, and in the
 * end the original loop takes over. A filter in place takes stretches too, until its output has
 * fallen far enough behind. */
#include "vectorize/ordered/stretches.h"

#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "report/locations.h"
#include "vectorize/emit/counter.h"

enum { SHORTEST_STRETCH = 16, FIRST_STRETCH = 128, LONGEST_STRETCH = 5000 };

static const double RARE_CHANCE = 0.1;

/* A stretch has a count of its own, so it can do without the counted exits if it stops short of
 * them. If it cannot, its quiet path is laid out straight, to make up for the second test. */
static void streamline_stretch(Splitter *b, const IrLoop *copy) {
    const Split *split = b->r.split;
    const IrLoop *loop = b->r.e.plan->loop;
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++) {
        const Node *node = node_of_block(&split->body, ir_loop_block(loop, i));
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_block(copy, i));
        if (!node || !node->is_left || !LLVMIsABranchInst(branch))
            continue;
        bool stays = node_of_block(&split->body, LLVMGetSuccessor(branch_of(node), 0));
        if (!split->has_firm_count && is_among(&split->body, node, split->hits) &&
            ir_successor_probability(branch, 0) < 0)
            set_branch_chance(&b->r.e, branch, stays ? 1 - RARE_CHANCE : RARE_CHANCE);
        vec_each (exit, split->counted_exits)
            if (exit == branch_of(node) && b->r.split->has_firm_count)
                LLVMSetCondition(branch, const_int(int_type(b->r.e.plan, 1), stays));
    }
}

/* The loop then starts from slots, which scalar evolution does not see through. */
void copy_for_stretches(Splitter *b) {
    Emitter *e = &b->r.e;
    Plan *plan = e->plan;
    LLVMBasicBlockRef before = b->preheader;
    IrLoop *copy = ir_loop_version(plan->analyses, plan->loop, const_int(int_type(plan, 1), false));
    streamline_stretch(b, copy);
    b->built.stretch = ir_loop_header(copy);
    b->stretch_latch = ir_loop_latch(copy);
    b->version = LLVMGetBasicBlockTerminator(before);
    b->stretch_entry = LLVMGetSuccessor(b->version, 0);
    b->preheader = LLVMGetSuccessor(b->version, 1);
    b->built.restart = b->preheader;
    b->stretch_length = emit_variable(e, const_int(b->r.wide, 1), before);
    LLVMPositionBuilderBefore(e->builder, LLVMGetBasicBlockTerminator(b->preheader));
    vec_each (phi, b->r.split->body.phis) {
        LLVMValueRef slot = emit_variable(e, ir_incoming_value(phi, b->preheader), before);
        map_put(plan->arena, &b->restarts, phi, slot);
        LLVMSetOperand(phi, ir_incoming_index(phi, b->preheader),
                       BUILD(e, Load2, LLVMTypeOf(phi), slot));
    }
    evolution_forget(plan->evolution);
}

static LLVMValueRef emit_stretch_length(Splitter *b) {
    Rounds *r = &b->r;
    Emitter *e = &r->e;
    LLVMValueRef last = BUILD(e, Load2, r->wide, b->stretch_length);
    LLVMValueRef longer =
        BUILD(e, Add, BUILD(e, Add, last, last), const_int(r->wide, SHORTEST_STRETCH));
    LLVMValueRef done = BUILD(e, Load2, r->wide, b->progress);
    LLVMValueRef has_paid = emit_at_least(e, done, b->terms.least_trips);
    LLVMValueRef length = BUILD(e, Select, has_paid, const_int(r->wide, 1), longer);
    emit_go_on_if(e, BUILD(e, ICmp, LLVMIntULE, length, const_int(r->wide, LONGEST_STRETCH)),
                  b->scalar);
    LLVMBuildStore(e->builder, length, b->stretch_length);
    return b->r.split->has_firm_count ? emit_umin(e, length, BUILD(e, Sub, r->total, done))
                                      : length;
}

/* With no bound, only a first stretch can tell that a loop is long. `left`, which counts down its
 * iterations, is the copy's first phi. */
static void enter_loop(Splitter *b, LLVMValueRef left) {
    Emitter *e = &b->r.e;
    LLVMBasicBlockRef before = LLVMGetInstructionParent(b->version);
    LLVMInstructionEraseFromParent(b->version);
    LLVMPositionBuilderAtEnd(e->builder, before);
    if (!is_unbounded(b->r.split)) {
        LLVMBuildBr(e->builder, b->preheader);
        return;
    }
    ir_add_incoming(left, const_int(b->r.wide, FIRST_STRETCH), before);
    LLVMValueRef own = LLVMGetNextInstruction(left);
    vec_each (phi, b->r.split->body.phis) {
        LLVMValueRef first = BUILD(e, Load2, LLVMTypeOf(phi), map_get(&b->restarts, phi));
        ir_add_incoming(own, first, before);
        own = LLVMGetNextInstruction(own);
    }
    LLVMBuildBr(e->builder, b->built.stretch);
}

/* The copy's back edge gets a block of its own, which counts. */
void emit_stretch(Splitter *b) {
    Emitter *e = &b->r.e;
    LLVMBasicBlockRef header = b->built.stretch, entry = b->stretch_entry;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));
    LLVMPositionBuilderAtEnd(e->builder, entry);
    LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(e->plan->loop));
    LLVMValueRef length = emit_stretch_length(b);
    LLVMBasicBlockRef from = LLVMGetInsertBlock(e->builder);
    resume_loop(b, header, entry);

    LLVMBasicBlockRef count = emit_block(e, "weft.stretch"), over = emit_block(e, "weft.restart");
    LLVMMoveBasicBlockAfter(count, b->stretch_latch);
    LLVMValueRef back_edge = LLVMGetBasicBlockTerminator(b->stretch_latch);
    ir_redirect(back_edge, header, count);
    md_attach(back_edge, loop_id_kind(), NULL);
    LLVMPositionBuilderAtEnd(e->builder, over);
    LLVMValueRef own = LLVMGetFirstInstruction(header);
    vec_each (phi, b->r.split->body.phis) {
        LLVMBuildStore(e->builder, ir_incoming_value(own, b->stretch_latch),
                       map_get(&b->restarts, phi));
        ir_phi_set_incoming_block(own, ir_incoming_index(own, b->stretch_latch), count);
        own = LLVMGetNextInstruction(own);
    }
    mark_vector_loop(e->plan->context, LLVMBuildBr(e->builder, b->preheader), NULL);

    LLVMPositionBuilder(e->builder, header, LLVMGetFirstInstruction(header));
    LLVMValueRef left = BUILD(e, Phi, b->r.wide);
    LLVMPositionBuilderAtEnd(e->builder, count);
    LLVMValueRef next = BUILD(e, Sub, left, const_int(b->r.wide, 1));
    LLVMAddIncoming(left, (LLVMValueRef[]){length, next}, (LLVMBasicBlockRef[]){from, count}, 2);
    mark_vector_loop(e->plan->context,
                     LLVMBuildCondBr(e->builder, BUILD(e, IsNotNull, next), header, over), NULL);
    enter_loop(b, left);
}
