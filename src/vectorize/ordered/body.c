#include "vectorize/ordered/body.h"

typedef struct {
    const Plan *plan;
    const Map *cut;
    Map seen;
    IrBlockVec postorder;
} Walk;

static void visit(Walk *walk, LLVMBasicBlockRef block) {
    if (!ir_loop_contains(walk->plan->loop, block) || map_get(walk->cut, block) ||
        map_get(&walk->seen, block))
        return;
    map_put(walk->plan->arena, &walk->seen, block, block);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = LLVMGetNumSuccessors(terminator); i-- > 0;)
        visit(walk, LLVMGetSuccessor(terminator, i));
    vec_push(walk->plan->arena, &walk->postorder, block);
}

static void list_nodes(Body *body, const Map *cut) {
    Plan *plan = body->plan;
    Walk walk = {plan, cut, .seen = {0}};
    visit(&walk, ir_loop_header(plan->loop));
    *body = (Body){.plan = plan};
    vec_each_reversed (block, walk.postorder)
        vec_push(plan->arena, &body->nodes,
                 (Node){block, .is_inner = ir_loop_of_block(plan->analyses, block) != plan->loop});
    vec_each (node, body->nodes)
        map_put(plan->arena, &body->numbers, node.block, &body->nodes.items[node_index]);
    for (Node *node = body->nodes.items; node < body->nodes.items + body->nodes.count; node++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            const Node *next = node_of_block(body, LLVMGetSuccessor(terminator, i));
            node->is_left |= !next;
            node->successors |= next ? only(number_of(body, next)) & ~only(0) : 0;
        }
    }
}

NodeSet reachable_from(const Body *body, NodeSet start, NodeSet avoided) {
    NodeSet reached = 0;
    for (NodeSet next; (next = start & ~avoided & ~reached);) {
        unsigned node = (unsigned)__builtin_ctzll(next);
        reached |= only(node);
        start |= body->nodes.items[node].successors;
    }
    return reached;
}

/* A node dominates all that cannot be reached without it. LLVM's tree will not do: with the rare
 * paths cut, a node may dominate more. */
static void find_dominators(Body *body) {
    for (unsigned above = 0; above < body->nodes.count; above++) {
        NodeSet free = reachable_from(body, only(0), only(above));
        for (unsigned below = 0; below < body->nodes.count; below++)
            body->nodes.items[below].dominators |= free & only(below) ? 0 : only(above);
    }
}

/* Of the nodes on every path from a branch to the latch, the first has the fewest ahead of it. */
static void find_join(const Body *body, Node *node) {
    node->join = (unsigned)__builtin_ctzll(node->successors);
    if (node->successors == only(node->join))
        return;
    node->controlled = ~(NodeSet)0;
    for (unsigned join = 0; join < body->nodes.count; join++) {
        NodeSet between = reachable_from(body, node->successors, only(join));
        if (join == number_of(body, node) || between & only(body->latch) ||
            __builtin_popcountll(between) >= __builtin_popcountll(node->controlled))
            continue;
        node->join = join;
        node->controlled = between;
    }
}

static bool list_instructions(Body *body) {
    vec_each (node, body->nodes) {
        each_ir_inst (inst, node.block) {
            vec_push(body->plan->arena, &body->insts, inst);
            if (is_header_phi(body->plan->loop, inst))
                vec_push(body->plan->arena, &body->phis, inst);
            if (body->insts.count > MAX_BODY_INSTRUCTIONS)
                return false;
        }
    }
    return true;
}

static void find_inductions(Body *body) {
    const Plan *plan = body->plan;
    vec_each (phi, body->phis) {
        Scev *step = induction_of(scev_of(plan->evolution, phi), plan->loop).step;
        if (step && type_bits(plan, scev_type(step)) <= 64 &&
            scev_is_available_before(plan->evolution, step, plan->loop))
            map_put(plan->arena, &body->steps, phi, (void *)step);
    }
}

bool read_body(Body *body, Plan *plan, const Map *cut) {
    LLVMBasicBlockRef latch = ir_loop_latch(plan->loop);
    if (!latch || ir_loop_block_count(plan->loop) > MAX_BODY_BLOCKS ||
        ir_loop_of_block(plan->analyses, latch) != plan->loop)
        return false;
    body->plan = plan;
    list_nodes(body, cut);
    if (!node_of_block(body, latch))
        return false;
    Map doomed = map_copy(plan->arena, cut);
    NodeSet end = only(number_of(body, node_of_block(body, latch)));
    vec_each (node, body->nodes)
        if (!(reachable_from(body, only(node_index), 0) & end))
            map_put(plan->arena, &doomed, node.block, node.block);
    if (doomed.count > cut->count)
        list_nodes(body, &doomed);
    body->latch = number_of(body, node_of_block(body, latch));
    if (!list_instructions(body))
        return false;
    find_inductions(body);
    find_dominators(body);
    vec_each (node, body->nodes)
        if (node.successors)
            find_join(body, &body->nodes.items[node_index]);
    return true;
}

unsigned common_dominator(const Body *body, NodeSet nodes) {
    NodeSet common = ~(NodeSet)0;
    vec_each (node, body->nodes) {
        common &= nodes & only(node_index) ? node.dominators : ~(NodeSet)0;
        common &= node.is_inner ? ~only(node_index) : ~(NodeSet)0;
    }
    return 63 - (unsigned)__builtin_clzll(common);
}

LLVMValueRef first_value(const Body *body, LLVMValueRef header_phi) {
    if (LLVMCountIncoming(header_phi) != 2)
        return NULL;
    return LLVMGetIncomingValue(
        header_phi, !ir_incoming_index(header_phi, body->nodes.items[body->latch].block));
}

ValueVec inputs_of(const Body *body, LLVMValueRef inst) {
    ValueVec inputs = {0};
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (!LLVMIsAPHINode(inst) || node_of_block(body, LLVMGetIncomingBlock(inst, i)))
            vec_push(body->plan->arena, &inputs, LLVMGetOperand(inst, i));
    return inputs;
}

SourceVec sources_of_phi(const Body *body, LLVMValueRef phi, bool stops_at_header) {
    Arena *arena = body->plan->arena;
    SourceVec sources = {0};
    ValueVec phis = {0};
    Map seen = {0};
    vec_push(arena, &phis, phi);
    map_put(arena, &seen, phi, phi);
    vec_each (next, phis) {
        for (unsigned i = 0; i < LLVMCountIncoming(next); i++) {
            Source source = {LLVMGetIncomingValue(next, i),
                             node_of_block(body, LLVMGetIncomingBlock(next, i))};
            if (!source.from && (stops_at_header || !is_header_phi(body->plan->loop, next)))
                continue;
            if (!LLVMIsAPHINode(source.value) || !node_of(body, source.value) ||
                (stops_at_header && is_header_phi(body->plan->loop, source.value)))
                vec_push(arena, &sources, source);
            else if (!map_get(&seen, source.value))
                vec_push(arena, &phis, source.value);
            map_put(arena, &seen, source.value, source.value);
        }
    }
    return sources;
}

LLVMValueRef phi_that_carries(const Body *body, LLVMValueRef value) {
    vec_each (phi, body->phis)
        if (value_at_latch(body->plan->loop, phi) == value)
            return phi;
    return NULL;
}

LLVMBasicBlockRef exit_of_latch(IrLoop *loop) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_latch(loop));
    return LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == ir_loop_header(loop));
}
