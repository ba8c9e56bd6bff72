#include "vectorize/ordered/splitter.h"

#include "bridge/rewrite.h"

void start_state(Splitter *b) {
    Emitter *e = &b->r.e;
    b->progress = emit_stack_slot(e, b->r.wide, 1);
    b->room = emit_stack_slot(e, b->r.wide, 1);
    LLVMBuildStore(e->builder, const_int(b->r.wide, 0), b->progress);
    vec_each (phi, b->r.split->body.phis) {
        LLVMValueRef first = ir_incoming_value(phi, b->preheader);
        map_put(e->plan->arena, &b->firsts, phi, first);
        if (map_get(&b->r.steps, phi))
            continue;
        LLVMValueRef slot = emit_stack_slot(e, LLVMTypeOf(phi), 1);
        map_put(e->plan->arena, &b->parts.slots, phi, slot);
        LLVMBuildStore(e->builder, first, slot);
    }
}

void load_state(Splitter *b) {
    Rounds *r = &b->r;
    Emitter *e = &r->e;
    r->done = BUILD(e, Load2, r->wide, b->progress);
    vec_each (phi, r->split->body.phis) {
        LLVMValueRef step = map_get(&r->steps, phi);
        map_put(e->plan->arena, &r->state, phi,
                step ? emit_induction(e, map_get(&b->firsts, phi), step, r->done)
                     : BUILD(e, Load2, LLVMTypeOf(phi), map_get(&b->parts.slots, phi)));
    }
}

/* A copy has its phis in the same order. */
void resume_loop(Splitter *b, LLVMBasicBlockRef header, LLVMBasicBlockRef entered_from) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(b->r.e.builder);
    load_state(b);
    LLVMValueRef own = LLVMGetFirstInstruction(header);
    vec_each (phi, b->r.split->body.phis) {
        unsigned incoming = ir_incoming_index(own, entered_from);
        LLVMSetOperand(own, incoming, map_get(&b->r.state, phi));
        ir_phi_set_incoming_block(own, incoming, here);
        own = LLVMGetNextInstruction(own);
    }
    LLVMBuildBr(b->r.e.builder, header);
}

void leave_if_done(Splitter *b) {
    Emitter *e = &b->r.e;
    IrLoop *loop = e->plan->loop;
    LLVMBasicBlockRef exit = exit_of_latch(loop), rest = emit_block(e, "weft.rest");
    load_state(b);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(exit); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef result = ir_incoming_value(phi, ir_loop_latch(loop));
        if (is_in(loop, result))
            result = map_get(&b->r.state, phi_that_carries(&b->r.split->body, result));
        ir_add_incoming(phi, result, LLVMGetInsertBlock(e->builder));
    }
    LLVMBuildCondBr(e->builder, BUILD(e, ICmp, LLVMIntEQ, b->r.done, b->r.total), exit, rest);
    LLVMPositionBuilderAtEnd(e->builder, rest);
}
