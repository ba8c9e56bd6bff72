#include "vectorize/ordered/slice.h"

NodeSet nodes_of_slice(const Slice *slice) {
    return reachable_from(slice->roles->body, only(slice->start), 0);
}

static void need_branch(Slice *slice, const Node *node) {
    if (!slice->runs_ahead || role_of(slice->roles, branch_of(node)) != ROLE_ORDERED)
        need_value(slice, branch_of(node));
}

void need_node(Slice *slice, const Node *node) {
    const Body *body = slice->roles->body;
    if (is_among(body, node, slice->reached))
        return;
    slice->reached |= only(number_of(body, node));
    NodeSet own = nodes_of_slice(slice);
    vec_each (other, body->nodes)
        if (own & only(other_index) && is_among(body, node, other.controlled))
            need_branch(slice, &body->nodes.items[other_index]);
}

static void need_phi(Slice *slice, LLVMValueRef phi) {
    const Body *body = slice->roles->body;
    if (is_header_phi(body->plan->loop, phi)) {
        need_value(slice, value_at_latch(body->plan->loop, phi));
        return;
    }
    NodeSet own = nodes_of_slice(slice);
    slice->is_broken |= !is_among(body, node_of(body, phi), own & ~only(slice->start));
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const Node *from = node_of_block(body, LLVMGetIncomingBlock(phi, i));
        if (!from || !is_among(body, from, own))
            continue;
        need_node(slice, from);
        if (__builtin_popcountll(from->successors) > 1 || LLVMIsASwitchInst(branch_of(from)))
            need_branch(slice, from);
        need_value(slice, LLVMGetIncomingValue(phi, i));
    }
}

void need_value(Slice *slice, LLVMValueRef value) {
    const Body *body = slice->roles->body;
    Arena *arena = body->plan->arena;
    const Node *node = node_of(body, value);
    if (!node || map_get(&slice->met, value))
        return;
    map_put(arena, &slice->met, value, value);
    if (slice->is_given && slice->is_given(slice, value)) {
        vec_push(arena, &slice->given, value);
        return;
    }
    map_put(arena, &slice->needed, value, value);
    slice->is_broken |= slice->runs_ahead && role_of(slice->roles, value) == ROLE_ORDERED;
    if (!slice->runs_ahead || role_of(slice->roles, value) != ROLE_FIXED)
        need_node(slice, node);
    if (LLVMIsAPHINode(value)) {
        need_phi(slice, value);
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        need_value(slice, LLVMGetOperand(value, i));
}
