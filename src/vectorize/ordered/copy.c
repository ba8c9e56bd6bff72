#include "vectorize/ordered/copy.h"

#include "vectorize/ordered/effects.h"

typedef struct {
    Copy *copy;
    Emitter *e;
    const Body *body;
    NodeSet entered;
    LLVMBasicBlockRef blocks[MAX_BODY_BLOCKS], end;
    ValueVec phis;
} Copier;

LLVMValueRef copied(const Copy *copy, LLVMValueRef value) {
    return map_get(&copy->values, value) ?: held_copy(copy->r, value);
}

/* A branch that is not needed goes straight to where its arms meet. */
static NodeSet find_entered(const Copy *copy, const Body *body) {
    NodeSet entered = only(copy->slice->start);
    for (NodeSet known = 0; known != entered;) {
        known = entered;
        vec_each (node, body->nodes)
            if (entered & only(node_index) && node.successors)
                entered |=
                    runs_in(copy->slice, branch_of(&node)) ? node.successors : only(node.join);
    }
    return entered;
}

static unsigned count_copies(const Split *split, LLVMValueRef inst) {
    unsigned copies = runs_in(&split->front, inst) + runs_in(&split->back, inst);
    vec_each (strand, split->strands)
        copies += runs_in(&strand, inst);
    return copies;
}

/* One loop may test a value that another uses as an index, so both must round it alike. */
static void make_repeatable(LLVMValueRef inst) {
    if (LLVMCanValueUseFastMathFlags(inst))
        LLVMSetFastMathFlags(inst, LLVMGetFastMathFlags(inst) & ~(LLVMFastMathFlags)LOOSE_ROUNDING);
}

static LLVMValueRef copy_instruction(Copier *c, LLVMValueRef original) {
    LLVMValueRef made;
    if (LLVMIsAPHINode(original)) {
        made = BUILD(c->e, Phi, LLVMTypeOf(original));
        vec_push(c->e->plan->arena, &c->phis, original);
    } else {
        made = emit_clone(c->e, original);
        if (count_copies(c->copy->r->split, original) > 1)
            make_repeatable(made);
        for (int i = 0; i < LLVMGetNumOperands(original); i++)
            LLVMSetOperand(made, i, copied(c->copy, LLVMGetOperand(original, i)));
    }
    map_put(c->e->plan->arena, &c->copy->values, original, made);
    return made;
}

static void copy_instructions(Copier *c, const Node *node) {
    each_ir_inst (inst, node->block)
        if (runs_in(c->copy->slice, inst) && !LLVMIsATerminatorInst(inst) &&
            copied(c->copy, inst) == inst)
            copy_instruction(c, inst);
}

static LLVMBasicBlockRef emit_dead_end(Emitter *e) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(e->builder), dead = emit_block(e, "weft.never");
    LLVMPositionBuilderAtEnd(e->builder, dead);
    LLVMBuildUnreachable(e->builder);
    LLVMPositionBuilderAtEnd(e->builder, here);
    return dead;
}

static LLVMBasicBlockRef copy_edge(Copier *c, const Node *from, LLVMBasicBlockRef target) {
    const Node *node = node_of_block(c->body, target);
    if (node)
        return node == c->body->nodes.items ? c->end : c->blocks[number_of(c->body, node)];
    if (c->copy->rare)
        return c->copy->rare;
    if (c->copy->r->split->kind == SPLIT_SKIP || c->copy->slice->runs_ahead ||
        !is_out_of_memory(c->body->plan, branch_of(from), target))
        return emit_dead_end(c->e);
    LLVMBasicBlockRef here = LLVMGetInsertBlock(c->e->builder);
    each_ir_phi (phi, target)
        ir_add_incoming(phi, copied(c->copy, ir_incoming_value(phi, from->block)), here);
    return target;
}

/* The cases that leave cannot come up, and would only hide what the others have in common. */
static void copy_switch_within(Copier *c, const Node *node) {
    LLVMValueRef original = branch_of(node);
    LLVMValueRef copy = LLVMBuildSwitch(c->e->builder, copied(c->copy, LLVMGetOperand(original, 0)),
                                        copy_edge(c, node, LLVMGetSwitchDefaultDest(original)), 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(original); i++)
        if (node_of_block(c->body, LLVMGetSuccessor(original, i)))
            LLVMAddCase(copy, LLVMGetSwitchCaseValue(original, i),
                        copy_edge(c, node, LLVMGetSuccessor(original, i)));
}

static void copy_branch(Copier *c, const Node *node) {
    LLVMValueRef original = branch_of(node);
    if (!runs_in(c->copy->slice, original)) {
        LLVMBuildBr(c->e->builder, node->successors ? c->blocks[node->join] : c->end);
        return;
    }
    if (LLVMIsASwitchInst(original) && c->copy->r->split->kind == SPLIT_SKIP && !c->copy->rare) {
        copy_switch_within(c, node);
        return;
    }
    LLVMValueRef branch = copy_instruction(c, original);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(original); i++)
        LLVMSetSuccessor(branch, i, copy_edge(c, node, LLVMGetSuccessor(original, i)));
}

static void fill_phi(Copier *c, LLVMValueRef original) {
    for (unsigned i = 0; i < LLVMCountIncoming(original); i++) {
        const Node *from = node_of_block(c->body, LLVMGetIncomingBlock(original, i));
        if (!from || !is_among(c->body, from, c->entered))
            continue;
        LLVMValueRef value = copied(c->copy, LLVMGetIncomingValue(original, i));
        ir_add_incoming(copied(c->copy, original), value, c->blocks[number_of(c->body, from)]);
    }
}

void emit_slice(Copy *copy) {
    Emitter *e = &copy->r->e;
    const Body *body = &copy->r->split->body;
    Copier c = {copy, e, body, .entered = find_entered(copy, body)};
    unsigned start = copy->slice->start;
    for (unsigned i = 0; i < body->nodes.count; i++)
        c.blocks[i] = c.entered & only(i) ? emit_block(e, "weft.part") : NULL;
    c.end = emit_block(e, "weft.part.end");

    vec_each (node, body->nodes)
        if (node_index != start && body->nodes.items[start].dominators & only(node_index))
            copy_instructions(&c, &node);
    LLVMBuildBr(e->builder, c.blocks[start]);
    for (unsigned i = 0; i < body->nodes.count; i++) {
        if (!(c.entered & only(i)))
            continue;
        LLVMPositionBuilderAtEnd(e->builder, c.blocks[i]);
        copy_instructions(&c, &body->nodes.items[i]);
        if (copy->at_end_of)
            copy->at_end_of(copy, &body->nodes.items[i]);
        copy_branch(&c, &body->nodes.items[i]);
    }
    vec_each (phi, c.phis)
        fill_phi(&c, phi);
    LLVMPositionBuilderAtEnd(e->builder, c.end);
}
