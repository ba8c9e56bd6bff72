/* Decide what the front and the back of a loop do. */
#include "vectorize/ordered/divide.h"

#include "bridge/memory.h"
#include "depend/clobbers.h"
#include "plan/import.h"
#include "vectorize/math/math.h"
#include "vectorize/ordered/columns.h"
#include "vectorize/ordered/effects.h"
#include "vectorize/ordered/exits.h"
#include "vectorize/ordered/hazards.h"
#include "vectorize/ordered/strands.h"

#include <stdlib.h>

enum { MAX_COLUMNS = 8 };

/* A fixed value is the same on all paths, so it needs no branch. */
static bool needs_no_branch(Slice *held, LLVMValueRef value) {
    (void)held;
    return LLVMIsATerminatorInst(value);
}

static void find_hits(Split *split) {
    const Body *body = &split->body;
    vec_each (inst, body->insts) {
        const Node *node = node_of(body, inst);
        bool is_fork = LLVMIsATerminatorInst(inst) && __builtin_popcountll(node->successors) > 1;
        if (role_of(&split->roles, inst) != ROLE_ORDERED)
            continue;
        if (is_fork || effect_of(body->plan, inst) != EFFECT_NONE)
            split->hits |= only(number_of(body, node));
        SourceVec sources = is_header_phi(body->plan->loop, inst) ? sources_of_phi(body, inst, true)
                                                                  : (SourceVec){0};
        vec_each (source, sources)
            split->hits |= source.value == inst ? 0 : only(number_of(body, source.from));
    }
    vec_each (node, body->nodes)
        if (split->hits & node.dominators & ~only(node_index))
            split->hits &= ~only(node_index);
    if (!(reachable_from(body, only(0), split->hits) & only(body->latch)))
        split->kind = SPLIT_BATCH;
}

/* Otherwise a plan of the whole loop does better, or nothing is to be gained. */
static bool has_ordered_work(const Split *split) {
    const Roles *roles = &split->roles;
    vec_each (inst, split->body.insts) {
        /* An update that hangs on what it finds there, as in a depth buffer, is mostly skipped. */
        if (may_collide(split, inst) &&
            (split->kind != SPLIT_BATCH ||
             !is_among(&split->body, node_of(&split->body, inst), roles->ordered_nodes)))
            return true;
        if (split->kind == SPLIT_BATCH || role_of(roles, inst) != ROLE_ORDERED)
            continue;
        bool is_access = LLVMIsALoadInst(inst) || effect_of(split->body.plan, inst) == EFFECT_STORE;
        if (is_access && role_of(roles, written_pointer(inst)) == ROLE_ORDERED)
            return true;
        if (LLVMIsALoadInst(inst) && is_written_back(roles, inst))
            return true;
        if (LLVMIsAPHINode(inst) && node_of(&split->body, inst) == split->body.nodes.items &&
            type_is_float(LLVMTypeOf(inst)) && adds_chosen_terms(split->body.plan))
            return true;
    }
    return false;
}

static bool is_in_front_anyway(const Split *split, LLVMValueRef inst) {
    const Body *body = &split->body;
    if (role_of(&split->roles, inst) != ROLE_AHEAD)
        return false;
    if (is_header_phi(body->plan->loop, inst))
        return !step_of_phi(body, inst);
    return effect_of(body->plan, inst) == EFFECT_ERRNO &&
           (split->kind == SPLIT_BATCH || !(node_of(body, inst)->dominators & split->hits));
}

static void hold_fixed_phis(Split *split) {
    vec_each (phi, split->body.phis)
        if (role_of(&split->roles, phi) == ROLE_FIXED)
            need_value(&split->held, phi);
}

static void start_front(Split *split) {
    const Body *body = &split->body;
    vec_each (node, body->nodes) {
        if (split->hits & only(node_index) && split->kind == SPLIT_SKIP)
            need_value(&split->front, branch_of(&node));
        else if (split->hits & only(node_index) && split->kind == SPLIT_QUEUE)
            need_node(&split->front, &body->nodes.items[node_index]);
    }
    vec_each (inst, body->insts)
        if (split->kind != SPLIT_SKIP && is_in_front_anyway(split, inst))
            need_value(&split->front, inst);
    hold_fixed_phis(split);
}

/* The back leaves a round half done when such a store hits, so the front must keep nothing. */
static bool can_abandon_round(const Split *split) {
    vec_each (phi, split->body.phis)
        if (is_in_front_anyway(split, phi))
            return false;
    return !split->sets_errno;
}

static bool loads_ahead(const Split *split) {
    vec_each (inst, split->body.insts)
        if (LLVMIsALoadInst(inst) && runs_in(&split->front, inst) &&
            role_of(&split->roles, pointer_of(inst)) != ROLE_FIXED)
            return true;
    return false;
}

/* Whatever the rest of the address turns out to be. A stride that is no constant may be a Fortran
 * array's. */
static bool takes_short_steps(const Plan *plan, Scev *address, unsigned *budget) {
    enum { LONGEST_STEP = 16 };
    Induction walk = induction_of(address, plan->loop);
    if (walk.step)
        return llabs(walk.constant_step) <= LONGEST_STEP;
    bool is_scaled =
        scev_kind(address) == SCEV_MUL && scev_kind(scev_operand(address, 0)) != SCEV_CONSTANT;
    for (unsigned i = 0;
         (is_scaled || scev_kind(address) == SCEV_ADD) && i < scev_operand_count(address); i++)
        if (spend(budget) && takes_short_steps(plan, scev_operand(address, i), budget))
            return true;
    return false;
}

/* Most loops with a call under a condition go through lists and structs, which no search can. */
static bool may_be_searched(const Split *split) {
    const Plan *plan = split->body.plan;
    bool has_array = false, has_bytes = false, has_table = false;
    vec_each (inst, split->body.insts) {
        if (!runs_in(&split->front, inst))
            continue;
        if (LLVMIsACallInst(inst) && !is_computation(plan, inst))
            return false;
        if (!LLVMIsALoadInst(inst) || role_of(&split->roles, pointer_of(inst)) == ROLE_FIXED)
            continue;
        bool is_array = takes_short_steps(plan, scev_of(plan->evolution, pointer_of(inst)),
                                          &(unsigned){EXPRESSION_BUDGET});
        if (type_is_pointer(LLVMTypeOf(inst)) ||
            (!is_array && follows_inductions(&split->roles, pointer_of(inst))))
            return false;
        has_array |= is_array;
        has_bytes |= is_array && accessed_bytes(plan, inst) == 1;
        has_table |= !is_array;
    }
    return has_array && (has_bytes || !has_table);
}

/* For a loop with math calls that set it. No access may change places with one of those. */
static bool leaves_errno_alone(const Split *split) {
    Plan *plan = split->body.plan;
    vec_each (inst, split->body.insts) {
        if (!split->sets_errno && !runs_in(&split->front, inst) && !runs_in(&split->held, inst))
            continue;
        if (LLVMIsACallInst(inst) && effect_of(plan, inst) == EFFECT_NONE &&
            ir_reads_memory(inst) && !is_assumption(inst) && !is_complex_routine(inst))
            return false;
        if (pointer_of(inst) && !fills_spare_room(plan, inst) &&
            !rule_out_errno(plan, &(Request){0}, inst))
            return false;
    }
    return true;
}

static bool are_slices_sound(Split *split) {
    const Body *body = &split->body;
    bool back_sets_errno = false;
    vec_each (inst, body->insts) {
        bool sets_errno = reports_by_errno(body->plan, inst);
        split->sets_errno |= sets_errno && runs_in(&split->front, inst);
        back_sets_errno |= sets_errno && runs_in(&split->back, inst);
    }
    vec_each (column, split->columns)
        if (LLVMIsAPHINode(column) && type_is_bool(LLVMTypeOf(column)))
            return false;
    if ((split->sets_errno || back_sets_errno) && !leaves_errno_alone(split))
        return false;
    return loads_ahead(split) && !split->front.is_broken && !split->back.is_broken &&
           split->columns.count <= MAX_COLUMNS && !(split->sets_errno && back_sets_errno) &&
           (split->kind != SPLIT_BATCH || split->columns.count > 0) &&
           (!has_unknown_store(split) || can_abandon_round(split));
}

/* All that is used after the loop must be a part of the state between rounds. */
static bool can_run_to_end(const Split *split) {
    IrLoop *loop = split->body.plan->loop;
    if (split->kind == SPLIT_SKIP || has_stretches(split) || split->limits.count > 0 ||
        !ends_only_at_latch(loop))
        return false;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(exit_of_latch(loop)); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef result = ir_incoming_value(phi, ir_loop_latch(loop));
        if (is_in(loop, result) && !phi_that_carries(&split->body, result))
            return false;
    }
    return true;
}

/* Each choice bears on the others, but what the front has only grows. */
static bool choose_slices(Split *split) {
    start_front(split);
    if (split->front.is_broken || (split->kind == SPLIT_QUEUE && !loads_ahead(split)) ||
        (split->kind == SPLIT_SKIP && !may_be_searched(split)) || !find_hazards(split))
        return false;
    for (size_t known = SIZE_MAX; known != split->front.met.count + split->held.met.count;) {
        known = split->front.met.count + split->held.met.count;
        choose_back(split, has_unknown_store(split));
        if (!find_hazards(split))
            return false;
    }
    split->has_marks = suits_marks(split);
    split->runs_to_end = can_run_to_end(split);
    return are_slices_sound(split);
}

/* A quick look, which spares most loops the rest. */
static bool may_be_of_kind(const Body *whole, SplitKind kind, bool has_work) {
    const Plan *plan = whole->plan;
    if (kind == SPLIT_SKIP)
        return has_work || !back_edges_of_loop(plan->evolution, plan->loop).exact;
    return kind != SPLIT_STRANDS ||
           (whole->nodes.count > 1 && whole->phis.count > whole->steps.count);
}

static bool choose_strands(Split *split) {
    hold_fixed_phis(split);
    return !split->hits && split->limits.count == 0 && find_strands(split) &&
           (split->merged || find_strand_hazards(split));
}

static bool has_plain_edges(const Body *whole) {
    vec_each (node, whole->nodes)
        if (LLVMIsAIndirectBrInst(branch_of(&node)) || LLVMIsACallBrInst(branch_of(&node)))
            return false;
    vec_each (phi, whole->phis)
        if (!first_value(whole, phi))
            return false;
    return only_way_into(whole->plan->analyses, whole->nodes.items[0].block);
}

/* Most loops that cannot be split make a call in every iteration, or have no effect at all. */
static bool has_effects_to_keep_apart(const Plan *plan) {
    LLVMBasicBlockRef latch = ir_loop_latch(plan->loop);
    bool has_effect = false;
    for (unsigned i = 0; latch && i < ir_loop_block_count(plan->loop); i++) {
        LLVMBasicBlockRef block = ir_loop_block(plan->loop, i);
        each_ir_inst (inst, block) {
            if (LLVMIsALoadInst(inst) || !ir_may_access_memory(inst))
                continue;
            if (effect_of(plan, inst) == EFFECT_UNKNOWN &&
                ir_dominates(plan->analyses, block, latch))
                return false;
            has_effect = true;
        }
    }
    return has_effect || adds_chosen_terms(plan);
}

const Body *read_whole_body(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMValueRef function = ir_loop_function(loop);
    Plan *plan = plan_new(arena, analyses, evolution_of(analyses, function), loop);
    Body *body = NEW(arena, Body);
    return has_effects_to_keep_apart(plan) && read_body(body, plan, &(Map){0}) &&
                   has_plain_edges(body)
               ? body
               : NULL;
}

static Split *divide(const Body *whole, Way way) {
    Plan *plan = whole->plan;
    Split *split = NEW(plan->arena, Split);
    Body *body = &split->body;
    Map cut = {0};
    *body = *whole;
    if (!find_rare_blocks(body, way, &cut))
        return NULL;
    split->kind = way == WAY_STRANDS ? SPLIT_STRANDS : way == WAY_WHOLE ? SPLIT_QUEUE : SPLIT_SKIP;
    split->rejoins = cut.count > 0;
    bool has_call = has_rare_call(body);
    bool has_work = has_call || (way == WAY_CUT_STORES && has_rare_store(body));
    if (!may_be_of_kind(body, split->kind, has_work) ||
        (split->rejoins && !read_body(body, plan, &cut)))
        return NULL;

    split->roles = find_roles(body);
    split->held = (Slice){.roles = &split->roles, .is_given = needs_no_branch};
    split->front = (Slice){
        .roles = &split->roles, .runs_ahead = true, .is_given = hold_if_fixed, .owner = split};
    if (!sort_exits(split))
        return NULL;
    if (split->kind == SPLIT_STRANDS)
        return choose_strands(split) ? split : NULL;
    /* A second test in each iteration would show beside mere stores. */
    split->has_firm_count = has_firm_count(split);
    if (way == WAY_CUT_STORES && !split->has_firm_count && !has_call)
        return NULL;
    if (split->kind != SPLIT_SKIP)
        find_hits(split);
    /* With neither such work nor early exits, a mask does as well as a skip. */
    bool is_of_kind = split->hits && (split->kind == SPLIT_SKIP ? has_work || has_early_exit(split)
                                                                : has_ordered_work(split));
    return is_of_kind && choose_slices(split) ? split : NULL;
}

/* The front would otherwise note the extremes of addresses, which takes long. */
static bool gains_by_familiar_pointers(const Split *split) {
    vec_each (inst, split->body.insts)
        if (LLVMIsALoadInst(inst) && runs_in(&split->front, inst) &&
            role_of(&split->roles, pointer_of(inst)) == ROLE_FIXED &&
            waits_until_familiar(&split->body, inst))
            return true;
    return false;
}

Split *divide_loop(const Body *whole, Way way) {
    Split *split = whole ? divide(whole, way) : NULL;
    if (!split || way != WAY_WHOLE || !gains_by_familiar_pointers(split))
        return split;
    Body holding = *whole;
    holding.holds_familiar = true;
    return divide(&holding, way) ?: split;
}
