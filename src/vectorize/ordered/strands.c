/* A loop with two lists to fill, or with one and a store besides, has no iteration to skip. Each of
 * them alone may have.
 *
 *     if (c) low[l++] = x;                for (...) if (c) low[l++] = x;
 *     else high[h++] = x;          =>     for (...) if (!c) high[h++] = x;
 */
#include "vectorize/ordered/strands.h"

#include "bridge/alias.h"
#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/clobbers.h"
#include "plan/import.h"
#include "vectorize/ordered/effects.h"

/* Stores and header phis, and the counters that they depend on, a bit for each. */
typedef struct {
    ValueVec roots;
    uint64_t counters;
    NodeSet arms; /* the conditional nodes in which a counter is used */
} Group;
typedef VEC(Group) GroupVec;

static Slice slice_for(Split *split, ValueVec roots) {
    Slice slice = {.roles = &split->roles, .is_given = hold_if_fixed, .owner = split};
    vec_each (root, roots)
        need_value(&slice, root);
    return slice;
}

static Group group_for(Split *split, LLVMValueRef root) {
    const Body *body = &split->body;
    Group group = {0};
    vec_push(body->plan->arena, &group.roots, root);
    Slice slice = slice_for(split, group.roots);
    vec_each (phi, body->phis)
        if (runs_in(&slice, phi) && role_of(&split->roles, phi) == ROLE_ORDERED)
            group.counters |= UINT64_C(1) << phi_index % 64;
    if (!always_runs_in(body, node_of(body, root)))
        group.arms = only(number_of(body, node_of(body, root)));
    return group;
}

static void absorb(Arena *arena, Group *group, Group other) {
    vec_each (root, other.roots)
        vec_push(arena, &group->roots, root);
    group->counters |= other.counters;
    group->arms |= other.arms;
}

static bool is_root(const Split *split, LLVMValueRef inst) {
    if (is_header_phi(split->body.plan->loop, inst))
        return role_of(&split->roles, inst) != ROLE_FIXED && !step_of_phi(&split->body, inst);
    return effect_of(split->body.plan, inst) != EFFECT_NONE;
}

/* All that needs no counter goes last, so that it may overwrite what the others have tested. */
static GroupVec find_groups(Split *split) {
    Arena *arena = split->body.plan->arena;
    GroupVec groups = {0}, counted = {0};
    vec_each (inst, split->body.insts) {
        if (!is_root(split, inst))
            continue;
        Group group = group_for(split, inst);
        unsigned kept = 0;
        vec_each (other, groups) {
            if (other.counters & group.counters || other.arms & group.arms)
                absorb(arena, &group, other);
            else
                groups.items[kept++] = other;
        }
        groups.count = kept;
        vec_push(arena, &groups, group);
    }
    Group rest = {0};
    bool is_rest_apart = false;
    vec_each (group, groups) {
        if (group.counters)
            vec_push(arena, &counted, group);
        else
            absorb(arena, &rest, group);
    }
    vec_each (root, rest.roots)
        is_rest_apart |= !LLVMIsAPHINode(root);
    if (is_rest_apart || counted.count == 0)
        vec_push(arena, &counted, rest);
    else
        absorb(arena, &counted.items[0], rest);
    return counted;
}

static LLVMValueRef last_store_in(const Node *node) {
    LLVMValueRef inst = branch_of(node);
    while (inst && !LLVMIsAStoreInst(inst))
        inst = LLVMGetPreviousInstruction(inst);
    return inst;
}

static bool is_only_for_stores(LLVMValueRef inst, const Map *ahead, unsigned *budget) {
    if (!map_get(ahead, inst) || !spend(budget))
        return false;
    each_ir_use (use, inst) {
        if (!is_only_for_stores(LLVMGetUser(use), ahead, budget))
            return false;
    }
    return true;
}

/* Whether the stores of a join use what its arms choose in order, and can move up into those. */
static bool has_merged_stores(const Split *split, const Node *node) {
    LLVMValueRef last = last_store_in(node);
    Map chosen = {0}, ahead = {0};
    bool is_merged = false;
    Arena *arena = split->body.plan->arena;
    for (LLVMValueRef inst = last; inst; inst = LLVMGetPreviousInstruction(inst))
        map_put(arena, &ahead, inst, inst);
    for (LLVMValueRef inst = LLVMGetFirstInstruction(node->block); map_get(&ahead, inst);
         inst = LLVMGetNextInstruction(inst)) {
        if (LLVMIsAPHINode(inst) ? role_of(&split->roles, inst) == ROLE_ORDERED
                                 : ir_uses_any(inst, &chosen))
            map_put(arena, &chosen, inst, inst);
        is_merged |= LLVMIsAStoreInst(inst) && map_get(&chosen, inst);
        if (LLVMIsAFreezeInst(inst) || (!LLVMIsAStoreInst(inst) && ir_has_side_effects(inst)))
            return false;
        if (ir_reads_memory(inst) &&
            !is_only_for_stores(inst, &ahead, &(unsigned){EXPRESSION_BUDGET}))
            return false;
    }
    return is_merged;
}

static const Node *find_merged_stores(const Split *split) {
    const Body *body = &split->body;
    for (unsigned i = 1; i < body->nodes.count; i++) {
        const Node *node = &body->nodes.items[i];
        LLVMValueRef phi = LLVMIsAPHINode(LLVMGetFirstInstruction(node->block));
        bool is_join = phi && LLVMCountIncoming(phi) == 2 && always_runs_in(body, node);
        for (unsigned side = 0; is_join && side < 2; side++)
            is_join =
                LLVMIsABranchInst(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, side))) &&
                LLVMGetIncomingBlock(phi, 0) != LLVMGetIncomingBlock(phi, 1);
        if (is_join && has_merged_stores(split, node))
            return node;
    }
    return NULL;
}

bool find_strands(Split *split) {
    const Body *body = &split->body;
    bool has_counter = false;
    vec_each (inst, body->insts) {
        Effect effect = effect_of(body->plan, inst);
        if ((effect != EFFECT_NONE && effect != EFFECT_STORE) || node_of(body, inst)->is_inner ||
            (effect == EFFECT_STORE && !LLVMIsAStoreInst(inst)) ||
            (ir_reads_memory(inst) && !LLVMIsALoadInst(inst) && !is_assumption(inst)))
            return false;
        has_counter |= pointer_of(inst) && role_of(&split->roles, pointer_of(inst)) == ROLE_ORDERED;
    }
    if (!has_counter || body->nodes.count == 1)
        return false;
    split->merged = find_merged_stores(split);
    GroupVec groups = split->merged ? (GroupVec){0} : find_groups(split);
    vec_each (group, groups)
        vec_push(body->plan->arena, &split->strands, slice_for(split, group.roots));
    return split->merged || (groups.count > 1 && groups.count <= MAX_STRANDS);
}

typedef struct {
    LLVMBasicBlockRef block;
    Map copies;
    bool is_ordered; /* what it hands to the join */
} Edge;

static Edge copy_stores_to_edge(const Split *split, unsigned side, LLVMBuilderRef builder) {
    const Plan *plan = split->body.plan;
    LLVMBasicBlockRef join = split->merged->block;
    LLVMValueRef first = LLVMGetFirstInstruction(join), last = last_store_in(split->merged);
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(first, side);
    Edge edge = {.block = LLVMInsertBasicBlockInContext(plan->context, join, "weft.arm")};
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    LLVMSetSuccessor(branch, LLVMGetSuccessor(branch, 0) != join, edge.block);
    LLVMPositionBuilderAtEnd(builder, edge.block);
    for (LLVMValueRef inst = first; inst != LLVMGetNextInstruction(last);
         inst = LLVMGetNextInstruction(inst)) {
        LLVMValueRef copy =
            LLVMIsAPHINode(inst) ? ir_incoming_value(inst, from) : LLVMInstructionClone(inst);
        map_put(plan->arena, &edge.copies, inst, copy);
        if (LLVMIsAPHINode(inst)) {
            ir_phi_set_incoming_block(inst, ir_incoming_index(inst, from), edge.block);
            edge.is_ordered |= role_of(&split->roles, copy) == ROLE_ORDERED &&
                               !is_header_phi(split->body.plan->loop, copy);
            continue;
        }
        for (int i = 0; i < LLVMGetNumOperands(inst); i++)
            LLVMSetOperand(
                copy, i, map_get(&edge.copies, LLVMGetOperand(inst, i)) ?: LLVMGetOperand(inst, i));
        LLVMInsertIntoBuilder(builder, copy);
    }
    LLVMBuildBr(builder, join);
    return edge;
}

/* Where both arms store to one place, the plain one needs no mask: the join may store again what
 * the ordered one has left there. */
static void store_again(LLVMValueRef store, const Edge *ordered, const Edge *plain,
                        LLVMBuilderRef builder) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
    LLVMValueRef own = map_get(&ordered->copies, store), other = map_get(&plain->copies, store);
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(own));
    LLVMValueRef values[] = {LLVMBuildLoad2(builder, type, pointer_of(own), ""),
                             LLVMGetOperand(other, 0)};
    LLVMSetAlignment(values[0], LLVMGetAlignment(store));
    ir_set_type_tag(values[0], ir_type_tag(store));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetInstructionParent(store)));
    LLVMValueRef phi = LLVMBuildPhi(builder, type, "");
    LLVMAddIncoming(phi, values, (LLVMBasicBlockRef[]){ordered->block, plain->block}, 2);
    LLVMSetOperand(store, 0, phi);
    LLVMInstructionEraseFromParent(other);
}

void unmerge_stores(const Split *split) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(split->body.plan->context);
    Edge edges[2];
    for (unsigned side = 0; side < 2; side++)
        edges[side] = copy_stores_to_edge(split, side, builder);
    LLVMValueRef last = last_store_in(split->merged), earlier = last;
    while ((earlier = LLVMGetPreviousInstruction(earlier)) && !LLVMIsAStoreInst(earlier))
        continue;
    if (!earlier && edges[0].is_ordered != edges[1].is_ordered &&
        follows_inductions(&split->roles, pointer_of(last))) {
        store_again(last, &edges[edges[1].is_ordered], &edges[edges[0].is_ordered], builder);
    } else {
        while ((last = last_store_in(split->merged)))
            LLVMInstructionEraseFromParent(last);
    }
    LLVMDisposeBuilder(builder);
}
