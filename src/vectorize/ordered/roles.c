/* An optimistic fixed point over fixed < ahead < ordered. */
#include "vectorize/ordered/roles.h"

#include "bridge/memory.h"
#include "plan/import.h"
#include "vectorize/ordered/effects.h"
#include "vectorize/ordered/familiar.h"

enum { MAX_BLOCKS_BACK = 4 };

Role role_of(const Roles *roles, LLVMValueRef value) {
    const Role *role = map_get(&roles->roles, value);
    return role ? *role : ROLE_FIXED;
}

static Role later(Role a, Role b) {
    return a > b ? a : b;
}

static Role role_of_inputs(const Roles *roles, LLVMValueRef inst) {
    Role role = ROLE_FIXED;
    ValueVec inputs = inputs_of(roles->body, inst);
    vec_each (input, inputs)
        role = later(role, role_of(roles, input));
    return role;
}

static bool follows_within(const Roles *roles, LLVMValueRef value, unsigned *budget) {
    if (role_of(roles, value) == ROLE_FIXED || step_of_phi(roles->body, value))
        return true;
    ValueVec inputs = inputs_of(roles->body, value);
    if (is_header_phi(roles->body->plan->loop, value) ||
        (LLVMIsAPHINode(value) && inputs.count > 1) || ir_reads_memory(value) || !spend(budget))
        return false;
    vec_each (input, inputs)
        if (!follows_within(roles, input, budget))
            return false;
    return true;
}

bool follows_inductions(const Roles *roles, LLVMValueRef value) {
    return follows_within(roles, value, &(unsigned){EXPRESSION_BUDGET});
}

bool is_written_back(const Roles *roles, LLVMValueRef load) {
    const Plan *plan = roles->body->plan;
    LLVMValueRef pointer = pointer_of(load);
    bool is_fixed = role_of(roles, pointer) == ROLE_FIXED;
    if (!is_fixed && follows_inductions(roles, pointer))
        return false;
    Scev *address = scev_of(plan->evolution, pointer);
    vec_each (store, roles->body->insts) {
        if (!LLVMIsAStoreInst(store) || !may_overwrite(plan, store, load))
            continue;
        Scev *gap =
            scev_subtract(plan->evolution, scev_of(plan->evolution, pointer_of(store)), address);
        if (gap && scev_kind(gap) == SCEV_CONSTANT && (!is_fixed || scev_constant(gap) == 0))
            return true;
    }
    return false;
}

/* On the way into the loop, with no call since that might have freed it. */
static bool was_just_loaded(const Plan *plan, LLVMValueRef load) {
    LLVMBasicBlockRef block = ir_loop_header(plan->loop);
    Scev *address = scev_of(plan->evolution, pointer_of(load));
    for (unsigned i = 0; i < MAX_BLOCKS_BACK && (block = only_way_into(plan->analyses, block));
         i++) {
        for (LLVMValueRef inst = LLVMGetLastInstruction(block); inst;
             inst = LLVMGetPreviousInstruction(inst)) {
            if (LLVMIsALoadInst(inst) && LLVMTypeOf(inst) == LLVMTypeOf(load) &&
                scev_of(plan->evolution, pointer_of(inst)) == address)
                return true;
            if (effect_of(plan, inst) >= EFFECT_STORE && !LLVMIsAStoreInst(inst) &&
                !LLVMIsAMemIntrinsic(inst))
                return false;
        }
        if (ir_loop_of_block(plan->analyses, block) &&
            ir_loop_header(ir_loop_of_block(plan->analyses, block)) == block)
            return false;
    }
    return false;
}

static bool may_be_overwritten_first(const Body *body, LLVMValueRef load) {
    for (const LLVMValueRef *inst = body->insts.items; *inst != load; inst++)
        if (effect_of(body->plan, *inst) == EFFECT_STORE && may_overwrite(body->plan, *inst, load))
            return true;
    return false;
}

/* That a fixed value stays the same is only tested later. Until then, its copy ahead of the loop
 * may differ from what even the first iteration finds. */
static bool is_copy_exact(const Body *body, LLVMValueRef value, unsigned *budget) {
    if (!node_of(body, value) || is_header_phi(body->plan->loop, value))
        return true;
    ValueVec inputs = inputs_of(body, value);
    if (!spend(budget) || (LLVMIsALoadInst(value) && may_be_overwritten_first(body, value)))
        return false;
    vec_each (input, inputs)
        if ((LLVMIsAPHINode(value) && input != inputs.items[0]) ||
            !is_copy_exact(body, input, budget))
            return false;
    return true;
}

/* The first iteration gets to it before it can leave or write anything. */
static bool comes_first(const Body *body, LLVMValueRef inst) {
    const Node *own = node_of(body, inst);
    for (const Node *node = body->nodes.items; node < own; node++)
        if (node->is_left)
            return false;
    return always_runs_in(body, own) && is_copy_exact(body, inst, &(unsigned){EXPRESSION_BUDGET});
}

/* After a path that was cut, the loop starts anew, and only what was loaded since is there. */
static bool follows_cut_paths(const Body *body, LLVMValueRef load) {
    const Plan *plan = body->plan;
    if (body->nodes.count == ir_loop_block_count(plan->loop))
        return true;
    NodeSet rest = reachable_from(body, only(number_of(body, node_of(body, load))), 0);
    vec_each (node, body->nodes) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node.block);
        for (unsigned i = 0; rest & only(node_index) && i < LLVMGetNumSuccessors(branch); i++)
            if (ir_loop_contains(plan->loop, LLVMGetSuccessor(branch, i)) &&
                !node_of_block(body, LLVMGetSuccessor(branch, i)))
                return false;
    }
    return ir_dominates(plan->analyses, LLVMGetInstructionParent(load), ir_loop_latch(plan->loop));
}

static bool is_sure_to_be_readable(const Body *body, LLVMValueRef load) {
    const Plan *plan = body->plan;
    if (!is_in(plan->loop, pointer_of(load)) && ir_can_speculate(load))
        return true;
    return comes_first(body, load) ||
           (was_just_loaded(plan, load) && follows_cut_paths(body, load));
}

bool waits_until_familiar(const Body *body, LLVMValueRef load) {
    return type_is_pointer(LLVMTypeOf(load)) && !is_sure_to_be_readable(body, load) &&
           loop_that_keeps_familiar(body->plan, load);
}

static bool can_load_ahead(const Body *body, LLVMValueRef load) {
    return is_sure_to_be_readable(body, load) ||
           (body->holds_familiar && waits_until_familiar(body, load));
}

static Role role_of_load(const Roles *roles, LLVMValueRef load) {
    Role address = role_of(roles, pointer_of(load));
    LLVMTypeRef type = LLVMTypeOf(load);
    if (address == ROLE_ORDERED || LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic ||
        !(type_is_integer(type) || type_is_float(type) || type_is_pointer(type)) ||
        LLVMGetPointerAddressSpace(LLVMTypeOf(pointer_of(load))) != 0 ||
        is_written_back(roles, load))
        return ROLE_ORDERED;
    return address == ROLE_FIXED && can_load_ahead(roles->body, load) ? ROLE_FIXED : ROLE_AHEAD;
}

static bool takes_no_phi(const Body *body, LLVMValueRef value, unsigned *budget) {
    if (!node_of(body, value))
        return true;
    if (LLVMIsAPHINode(value) || !spend(budget))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!takes_no_phi(body, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

/* LLVM loads a value again on the paths where it might have changed, and joins the copies. That
 * they are all equal is tested ahead of the loop. */
static bool is_held(const Roles *roles, LLVMValueRef phi) {
    SourceVec sources = sources_of_phi(roles->body, phi, false);
    LLVMValueRef outer = NULL;
    bool is_reloaded = false, is_one = true;
    vec_each (source, sources) {
        bool is_inside = node_of(roles->body, source.value);
        if (role_of(roles, source.value) != ROLE_FIXED ||
            !takes_no_phi(roles->body, source.value, &(unsigned){EXPRESSION_BUDGET}))
            return false;
        is_reloaded |= is_inside;
        is_one &= source.value == sources.items[0].value;
        outer = is_inside ? outer : source.value;
    }
    bool is_comparable = type_is_integer(LLVMTypeOf(phi)) || type_is_pointer(LLVMTypeOf(phi));
    return is_one || (is_reloaded && is_comparable && outer && !LLVMIsAConstant(outer));
}

/* All that is computed from a header phi in one iteration. */
static ValueVec dependents_of(const Body *body, LLVMValueRef phi, Map *members) {
    ValueVec dependents = {0};
    vec_push(body->plan->arena, &dependents, phi);
    vec_each (value, dependents) {
        each_ir_use (use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!node_of(body, user) || map_get(members, user))
                continue;
            map_put(body->plan->arena, members, user, user);
            if (!is_header_phi(body->plan->loop, user))
                vec_push(body->plan->arena, &dependents, user);
        }
    }
    return dependents;
}

/* A value that feeds itself runs ahead only as a reduction that every iteration adds to. */
static bool needs_its_turn(const Body *body, LLVMValueRef phi) {
    Map members = {0};
    ValueVec dependents = dependents_of(body, phi, &members);
    if (!map_get(&members, phi))
        return false;
    vec_each (value, dependents)
        if (ir_may_access_memory(value) || LLVMIsATerminatorInst(value) ||
            must_round_in_order(value))
            return true;
    SourceVec sources = sources_of_phi(body, phi, true);
    vec_each (source, sources)
        if (source.value == phi)
            return true;
    return false;
}

static Role role_of_phi(const Roles *roles, LLVMValueRef phi) {
    const Body *body = roles->body;
    if (step_of_phi(body, phi))
        return ROLE_AHEAD;
    if (is_held(roles, phi))
        return ROLE_FIXED;
    if (is_header_phi(body->plan->loop, phi))
        return needs_its_turn(body, phi) ? ROLE_ORDERED
                                         : later(ROLE_AHEAD, role_of_inputs(roles, phi));
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const Node *from = node_of_block(body, LLVMGetIncomingBlock(phi, i));
        if (from && is_among(body, from, roles->ordered_nodes))
            return ROLE_ORDERED;
    }
    return later(ROLE_AHEAD, role_of_inputs(roles, phi));
}

static bool traps(LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    /* What LLVM knows of a loaded divisor need not hold of its copy. */
    return opcode >= LLVMUDiv && opcode <= LLVMSRem && !LLVMIsAConstant(LLVMGetOperand(inst, 1));
}

static Role role_by_itself(const Roles *roles, LLVMValueRef inst) {
    const Plan *plan = roles->body->plan;
    Effect effect = effect_of(plan, inst);
    if (effect > EFFECT_ERRNO)
        return ROLE_ORDERED;
    if (LLVMIsAPHINode(inst))
        return role_of_phi(roles, inst);
    if (LLVMIsALoadInst(inst))
        return role_of_load(roles, inst);
    Role role = role_of_inputs(roles, inst);
    if (effect == EFFECT_ERRNO || LLVMIsATerminatorInst(inst))
        return later(role, ROLE_AHEAD);
    if (!is_computation(plan, inst))
        return LLVMIsACallInst(inst) && !ir_reads_memory(inst) ? later(role, ROLE_AHEAD)
                                                               : ROLE_ORDERED;
    bool can_move = ir_can_speculate(inst) && !traps(inst) && !LLVMIsAFreezeInst(inst);
    /* What is fixed is computed ahead of the test for traps. */
    if (role == ROLE_FIXED && works_on_floats(inst))
        can_move &= comes_first(roles->body, inst);
    return later(role, can_move ? ROLE_FIXED : ROLE_AHEAD);
}

static bool update(Roles *roles, LLVMValueRef inst) {
    const Body *body = roles->body;
    const Node *node = node_of(body, inst);
    Role *known = map_get(&roles->roles, inst);
    if (*known == ROLE_ORDERED)
        return false;
    Role role = later(*known, role_by_itself(roles, inst));
    if (role == ROLE_AHEAD && is_among(body, node, roles->ordered_nodes))
        role = ROLE_ORDERED;
    if (role == *known)
        return false;
    *known = role;
    if (role == ROLE_ORDERED && LLVMIsATerminatorInst(inst) && node->successors)
        roles->ordered_nodes |= node->controlled;
    return true;
}

Roles find_roles(const Body *body) {
    Roles roles = {.body = body};
    vec_each (inst, body->insts)
        map_put(body->plan->arena, &roles.roles, inst, NEW(body->plan->arena, Role));
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        vec_each (inst, body->insts)
            has_changed |= update(&roles, inst);
    }
    return roles;
}
