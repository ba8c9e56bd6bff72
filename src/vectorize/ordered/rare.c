#include "vectorize/ordered/rare.h"

#include "bridge/memory.h"
#include "depend/clobbers.h"
#include "vectorize/math/math.h"
#include "vectorize/ordered/effects.h"
#include "vectorize/ordered/roles.h"

static bool cuts_rare_paths(Way way) {
    return way == WAY_CUT_CALLS || way == WAY_CUT_STORES;
}

static bool is_rare(const Plan *plan, LLVMValueRef inst, Way way) {
    Effect effect = effect_of(plan, inst);
    if (effect > EFFECT_STORE ||
        (effect == EFFECT_STORE && !LLVMIsAStoreInst(inst) && !LLVMIsAMemIntrinsic(inst)))
        return !ir_calls(inst, "llvm.lifetime.");
    if (effect == EFFECT_STORE)
        return way == WAY_CUT_STORES && !runs_in_every_iteration(plan->analyses, plan->loop, inst);
    return LLVMIsACallInst(inst) && effect == EFFECT_NONE && !is_assumption(inst) &&
           !is_complex_routine(inst) && ir_reads_memory(inst);
}

bool find_rare_blocks(const Body *whole, Way way, Map *cut) {
    const Plan *plan = whole->plan;
    bool has_effect = false, is_store_cut = false;
    vec_each (inst, whole->insts) {
        const Node *node = node_of(whole, inst);
        Effect effect = effect_of(plan, inst);
        if (LLVMIsACallInst(inst) && ir_call_is_pinned(inst))
            return false;
        /* A nest that stores in its inner loops has better ways to be vectorized. */
        if (!cuts_rare_paths(way) &&
            (effect == EFFECT_UNKNOWN || (effect >= EFFECT_STORE && node->is_inner)))
            return false;
        bool is_cut = cuts_rare_paths(way) && (node->is_inner || is_rare(plan, inst, way));
        if (is_cut)
            map_put(plan->arena, cut, node->block, node->block);
        /* A search can keep its position in memory by itself. */
        has_effect |= is_cut || effect > EFFECT_STORE ||
                      (effect == EFFECT_STORE &&
                       (!cuts_rare_paths(way) || is_in(plan->loop, written_pointer(inst))));
        is_store_cut |= is_cut && effect == EFFECT_STORE;
    }
    has_effect |= way == WAY_WHOLE && adds_chosen_terms(plan);
    return has_effect && (way != WAY_CUT_STORES || is_store_cut);
}

bool has_rare_call(const Body *whole) {
    vec_each (inst, whole->insts)
        if (is_rare(whole->plan, inst, WAY_CUT_CALLS))
            return true;
    return false;
}

bool has_rare_store(const Body *whole) {
    if (whole->phis.count == whole->steps.count)
        return false;
    Roles roles = find_roles(whole);
    vec_each (inst, whole->insts)
        if (LLVMIsAStoreInst(inst) && role_of(&roles, pointer_of(inst)) == ROLE_ORDERED &&
            is_among(whole, node_of(whole, inst), roles.ordered_nodes))
            return true;
    return false;
}
