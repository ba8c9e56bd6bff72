/* A column of a queue costs a shuffle and a store for each vector, whether or not any lane is on.
 * What the back computes again costs only where it runs. */
#include "vectorize/ordered/columns.h"

#include "bridge/memory.h"
#include "vectorize/math/math.h"
#include "vectorize/ordered/effects.h"
#include "vectorize/ordered/hazards.h"

/* In simple instructions. */
enum { WORTH_BATCHING = 2, WORTH_AN_INDEX = 3, WORTH_QUEUEING = 12 };
enum { MAX_PLAIN_COLUMNS = 3 };

typedef struct {
    Split *split;
    bool takes_loads; /* so that the back may do without an index, and be vectorized itself */
    Map indices;      /* of colliding updates */
} Chooser;

static bool is_addressing(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) ||
           LLVMIsAFPExtInst(value) || type_is_pointer(LLVMTypeOf(value));
}

static double work_for(const Roles *roles, LLVMValueRef value, Map *seen) {
    const Plan *plan = roles->body->plan;
    if (role_of(roles, value) != ROLE_AHEAD || follows_inductions(roles, value) ||
        map_get(seen, value))
        return 0;
    map_put(plan->arena, seen, value, value);
    double work = is_addressing(value) ? 0 : ir_instruction_cost(plan->analyses, value);
    ValueVec inputs = inputs_of(roles->body, value);
    vec_each (input, inputs)
        work += work_for(roles, input, seen);
    return work;
}

static bool cannot_be_repeated(const Slice *back, LLVMValueRef value) {
    const Split *split = ((Chooser *)back->owner)->split;
    const Node *node = node_of(&split->body, value);
    bool is_above = !is_among(&split->body, node, nodes_of_slice(back) & ~only(back->start));
    if (LLVMIsAPHINode(value))
        return is_above;
    return runs_in(&split->front, value) &&
           (LLVMIsAFreezeInst(value) || is_math_call(split->body.plan, value));
}

static bool is_worth_a_column(const Chooser *chooser, LLVMValueRef value) {
    const Split *split = chooser->split;
    const Node *node = node_of(&split->body, value);
    if (is_addressing(value) || type_is_bool(LLVMTypeOf(value)) || LLVMIsATerminatorInst(value))
        return false;
    double work = work_for(&split->roles, value, &(Map){0});
    if (split->kind == SPLIT_BATCH)
        return work >= WORTH_BATCHING;
    if (map_get(&chooser->indices, value) && work >= WORTH_AN_INDEX)
        return true;
    bool is_at_hand = runs_in(&split->front, value) || always_runs_in(&split->body, node);
    return is_at_hand && work >= (chooser->takes_loads ? 1 : WORTH_QUEUEING);
}

static bool is_given(Slice *back, LLVMValueRef value) {
    Chooser *chooser = back->owner;
    Split *split = chooser->split;
    Role role = role_of(&split->roles, value);
    if (role == ROLE_FIXED && LLVMIsAPHINode(value))
        need_value(&split->held, value);
    if (role == ROLE_FIXED)
        return runs_in(&split->held, value);
    if (role == ROLE_ORDERED || split->kind == SPLIT_SKIP)
        return false;
    if (step_of_phi(&split->body, value))
        return split->kind == SPLIT_QUEUE;
    const Node *node = node_of(&split->body, value);
    if (node->is_inner && is_among(&split->body, node, nodes_of_slice(back)))
        return false;
    return cannot_be_repeated(back, value) || is_worth_a_column(chooser, value);
}

bool is_carried_by_back(const Split *split, LLVMValueRef phi) {
    Role role = role_of(&split->roles, phi);
    return role == ROLE_ORDERED ||
           (role == ROLE_AHEAD && split->kind == SPLIT_SKIP && !step_of_phi(&split->body, phi));
}

static void need_values_at_exits(Slice *back, const Node *node) {
    const Body *body = back->roles->body;
    LLVMValueRef branch = branch_of(node);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        LLVMBasicBlockRef target = LLVMGetSuccessor(branch, i);
        if (node_of_block(body, target) || !is_out_of_memory(body->plan, branch, target))
            continue;
        need_value(back, branch);
        each_ir_phi (phi, target)
            need_value(back, ir_incoming_value(phi, node->block));
    }
}

static bool is_left_to_back(const Split *split, LLVMValueRef inst) {
    Effect effect = effect_of(split->body.plan, inst);
    return effect > EFFECT_ERRNO ||
           (effect == EFFECT_ERRNO && (split->kind == SPLIT_SKIP || !runs_in(&split->front, inst)));
}

static void try_back(Chooser *chooser, bool needs_index) {
    Split *split = chooser->split;
    const Body *body = &split->body;
    split->back =
        (Slice){.roles = &split->roles,
                .start = split->kind == SPLIT_SKIP ? 0 : common_dominator(body, split->hits),
                .is_given = is_given,
                .owner = chooser};
    vec_each (inst, body->insts)
        if (is_left_to_back(split, inst) ||
            (is_header_phi(body->plan->loop, inst) && is_carried_by_back(split, inst)))
            need_value(&split->back, inst);
    for (unsigned i = 0; split->kind != SPLIT_SKIP && i < body->nodes.count; i++)
        need_values_at_exits(&split->back, &body->nodes.items[i]);

    split->columns.count = 0;
    split->has_index = needs_index && split->kind == SPLIT_QUEUE;
    vec_each (value, split->back.given) {
        if (step_of_phi(body, value))
            split->has_index = true;
        else if (role_of(&split->roles, value) == ROLE_AHEAD)
            vec_push(body->plan->arena, &split->columns, value);
    }
}

bool has_scattered_back(const Split *split) {
    vec_each (inst, split->body.insts) {
        bool is_copy = LLVMIsAMemIntrinsic(inst);
        if (runs_in(&split->back, inst) && (is_copy || pointer_of(inst)) &&
            (is_copy || role_of(&split->roles, pointer_of(inst)) == ROLE_AHEAD))
            return split->kind == SPLIT_QUEUE;
    }
    return false;
}

/* Marks take far less time than packing, but allow only short rounds and a scalar back. So they are
 * for one that would stay scalar, and has enough to do to make a round worth its while. */
bool suits_marks(const Split *split) {
    vec_each (inst, split->body.insts)
        if (runs_in(&split->back, inst) && is_math_call(split->body.plan, inst) &&
            LLVMCanValueUseFastMathFlags(inst) &&
            LLVMGetFastMathFlags(inst) & LLVMFastMathApproxFunc)
            return false;
    return has_scattered_back(split) && !has_light_back(split) && !has_stretches(split);
}

static void note_indices(Chooser *chooser, LLVMValueRef value, unsigned *budget) {
    const Split *split = chooser->split;
    if (!node_of(&split->body, value) || LLVMIsAPHINode(value) || !spend(budget) ||
        !(is_addressing(value) || linear_operand(&split->roles, value))) {
        map_put(split->body.plan->arena, &chooser->indices, value, value);
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        note_indices(chooser, LLVMGetOperand(value, i), budget);
}

void choose_back(Split *split, bool needs_index) {
    const Plan *plan = split->body.plan;
    Chooser *chooser = NEW(plan->arena, Chooser);
    *chooser = (Chooser){split, .takes_loads = plan->machine.looked_up_bytes > 0};
    vec_each (store, split->body.insts)
        if (may_collide(split, store))
            note_indices(chooser, pointer_of(store), &(unsigned){EXPRESSION_BUDGET});
    try_back(chooser, needs_index);
    if (chooser->takes_loads && (has_scattered_back(split) || has_unknown_store(split) ||
                                 column_count(split) > MAX_PLAIN_COLUMNS)) {
        chooser->takes_loads = false;
        try_back(chooser, needs_index);
    }
    vec_each (column, split->columns)
        need_value(&split->front, column);
}
