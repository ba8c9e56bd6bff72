/* Carried values that the next iteration looks at, but that can be computed for all lanes first.
 *
 *     old = carried                      x = ...
 *     y = f(old)                  =>     old = previous x
 *     x = ...; carry x                   y = f(old)
 *
 * That needs x ahead of every use of old, so x's computation moves up if it has to, and can. */
#include "bridge/memory.h"
#include "vectorize/carried/carried.h"

typedef struct {
    Plan *plan;
    unsigned *position; /* by id, in plan order */
    InstVec moved;      /* operands before their users */
    bool *is_moved;
} Hoist;

static bool runs_once_per_iteration(const Plan *plan, const Block *block) {
    return !block->region && dominates(block, plan->exit);
}

/* The latest place that every iteration passes before it uses the carried value. */
static Builder before_first_use(const Chain *chain, const unsigned *position) {
    Plan *plan = chain->plan;
    Inst *first = chain->carry;
    vec_each (user, chain->users[chain->start->id])
        first = position[user->id] < position[first->id] ? user : first;
    Block *block = first->block;
    vec_each (branching, plan->blocks)
        if (branching->condition == chain->start && branching->order < block->order)
            block = branching;

    if (block == first->block && first->op != OP_PHI && runs_once_per_iteration(plan, block))
        return builder_before(plan, first);
    if (block == first->block && first->op == OP_PHI)
        block = block->dominator;
    while (!runs_once_per_iteration(plan, block))
        block = block->dominator;
    return builder_at_end(plan, block);
}

static bool is_ahead_of(const Hoist *hoist, const Inst *inst, const Builder *place) {
    if (!inst->block || inst->block != place->block)
        return !inst->block || inst->block->order < place->block->order;
    return !place->before || hoist->position[inst->id] < hoist->position[place->before->id];
}

static bool can_cross(const Plan *plan, const Inst *moving, const Inst *crossed) {
    if (crossed->op == OP_CALL || crossed->op == OP_SERIAL)
        return crossed->op == OP_CALL && !ir_has_side_effects(crossed->origin);
    return moving->op != OP_LOAD || !may_write_to(plan, crossed, moving);
}

static bool can_move_to(const Hoist *hoist, const Inst *inst, const Builder *place) {
    Plan *plan = hoist->plan;
    if (op_is(inst->op, PURE) && inst->op != OP_ESCAPE && !op_is(inst->op, DIVIDES))
        return true;
    if (inst->op != OP_LOAD && inst->op != OP_PREVIOUS && inst->op != OP_SCAN &&
        !op_is(inst->op, DIVIDES))
        return false;
    for (unsigned order = place->block->order; order <= inst->block->order; order++)
        each_inst (crossed, plan->blocks.items[order])
            if (!is_ahead_of(hoist, crossed, place) &&
                hoist->position[crossed->id] < hoist->position[inst->id] &&
                !can_cross(plan, inst, crossed))
                return false;
    return true;
}

static bool plan_move(Hoist *hoist, Inst *inst, const Builder *place) {
    if (inst->op == OP_CARRIED)
        return false;
    if (is_ahead_of(hoist, inst, place) || hoist->is_moved[inst->id])
        return true;
    if (!can_move_to(hoist, inst, place))
        return false;
    vec_each (value, inst->operands)
        if (!plan_move(hoist, value, place))
            return false;
    hoist->is_moved[inst->id] = true;
    vec_push(hoist->plan->arena, &hoist->moved, inst);
    return true;
}

/* Makes `values` available ahead of the chain's first use, and says where that is. */
static bool hoist_before_uses(const Chain *chain, Inst *const *values, unsigned count,
                              Builder *place) {
    Plan *plan = chain->plan;
    Hoist hoist = {.plan = plan,
                   .position = NEW_ARRAY(plan->arena, unsigned, plan->inst_count),
                   .is_moved = NEW_ARRAY(plan->arena, bool, plan->inst_count)};
    unsigned position = 0;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            hoist.position[inst->id] = position++;

    *place = before_first_use(chain, hoist.position);
    for (unsigned i = 0; i < count; i++)
        if (values[i] && (chain->is_member[values[i]->id] || !plan_move(&hoist, values[i], place)))
            return false;
    vec_each (inst, hoist.moved) {
        inst_remove(inst);
        inst_insert(place->block, place->before, inst);
    }
    return true;
}

static void replace_start(Chain *chain, Builder *b, Inst *next) {
    Inst *previous = build_inst(b, OP_PREVIOUS, next->type, next, NULL, NULL);
    previous->detail = chain->index;
    inst_replace(chain->start, previous);
    chain->carry->op = OP_LAST;
    chain->carry->operands.items[0] = next;
    carried_of(chain)->kind = CARRIED_SCALAR;
}

bool make_recurrence(Chain *chain) {
    Inst *next = operand(chain->carry, 0);
    Builder b;
    if (!hoist_before_uses(chain, &next, 1, &b))
        return false;
    replace_start(chain, &b, next);
    return true;
}

/* What decides whether the value changes in an iteration: a select, or the branch of an `if`. */
typedef struct {
    Inst *condition; /* null if it always does */
    Inst *values[2]; /* if the condition holds, and if not */
} Guard;

static Guard guard_of(const Chain *chain, Inst *next) {
    if (next->op == OP_SELECT && !chain->is_member[operand(next, 0)->id])
        return (Guard){operand(next, 0), {operand(next, 1), operand(next, 2)}};
    if (next->op != OP_PHI || next->operands.count != 2 ||
        !runs_once_per_iteration(chain->plan, next->block))
        return (Guard){0};
    const Block *branch = next->block->dominator;
    Block **arms = next->block->predecessors.items;
    for (unsigned taken = 0; branch->condition && !branch->region && taken < 2; taken++)
        if (dominates(branch->successors[0], arms[taken]) &&
            dominates(branch->successors[1], arms[!taken]))
            return (Guard){branch->condition, {operand(next, taken), operand(next, !taken)}};
    return (Guard){0};
}

/* Recognizes `next = start op x`, perhaps under a condition. */
bool make_scan(Chain *chain) {
    Inst *next = operand(chain->carry, 0);
    Guard guard = guard_of(chain, next);
    unsigned side = guard.values[0] == chain->start ? 2 : 1;
    Inst *condition = guard.condition, *step = condition ? guard.values[side - 1] : next;
    if (condition && guard.values[2 - side] != chain->start)
        return false;
    Combiner combiner = combiner_of(step, chain->start);
    unsigned first = step->op == OP_SELECT;
    LLVMValueRef identity = combiner_identity(combiner, next->type);
    if (combiner == COMBINE_NONE || !may_reassociate(chain->request, step, combiner) ||
        step->operands.count != first + 2 || (condition && !identity))
        return false;
    unsigned other = operand(step, first) == chain->start ? first + 1 : first;
    if (operand(step, 2 * first + 1 - other) != chain->start)
        return false;

    Builder b;
    Inst *term = operand(step, other);
    /* What an arm computes might trap if it were moved out. */
    bool is_in_arm = term->block && !runs_once_per_iteration(chain->plan, term->block);
    if (is_in_arm || !hoist_before_uses(chain, (Inst *[]){term, condition}, 2, &b))
        return false;
    if (step->op == OP_SUB)
        term = build_binary(&b, OP_SUB, plan_int(b.plan, term->type, 0), term);
    if (step->op == OP_FSUB)
        term = build_inst(&b, OP_FNEG, term->type, term, NULL, NULL);
    if (condition && side == 1)
        term = build_select(&b, condition, term, plan_input(b.plan, identity));
    if (condition && side == 2)
        term = build_select(&b, condition, plan_input(b.plan, identity), term);

    Inst *scan = build_inst(&b, OP_SCAN, term->type, term, NULL, NULL);
    scan->detail = chain->index;
    carried_of(chain)->combiner = combiner;
    replace_start(chain, &b, scan);
    inst_replace(next, scan);
    return true;
}
