/* Carried values that the next iteration looks at, but that can be computed for all lanes first.
 *
 *     old = carried                      x = ...
 *     y = f(old)                  =>     old = previous x
 *     x = ...; carry x                   y = f(old)
 *
 * That needs x ahead of every use of old, so x's computation moves up if it has to, and can. */
#include "bridge/memory.h"
#include "vectorize/carried/carried.h"
#include "vectorize/legality/dependence.h"
#include "vectorize/legality/private_arrays.h"

typedef struct {
    Plan *plan;
    unsigned *position; /* by id, in plan order */
    InstVec moved;      /* operands before their users */
    bool *is_moved;
    ValueVec overtaking; /* to be added to the plan's */
} Hoist;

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

/* A load may pass a store to another object, once the dependences have shown that it is. */
static bool can_cross(Hoist *hoist, const Inst *moving, const Inst *crossed) {
    if (crossed->op == OP_CALL || crossed->op == OP_SERIAL)
        return crossed->op == OP_CALL && !ir_has_side_effects(crossed->origin);
    if (moving->op != OP_LOAD || !may_write_to(hoist->plan, crossed, moving))
        return true;
    if (!moving->is_original || !crossed->is_original ||
        is_private(hoist->plan, moving->access.pointer) ||
        is_private(hoist->plan, crossed->access.pointer))
        return false;
    vec_push(hoist->plan->arena, &hoist->overtaking, moving->origin);
    vec_push(hoist->plan->arena, &hoist->overtaking, crossed->origin);
    return true;
}

static bool can_move_to(Hoist *hoist, const Inst *inst, const Builder *place) {
    Plan *plan = hoist->plan;
    if (inst->op == OP_PREVIOUS || inst->op == OP_SCAN || inst->op == OP_SEQUENCE ||
        (op_is(inst->op, PURE) && inst->op != OP_ESCAPE && !op_is(inst->op, DIVIDES)))
        return true;
    if (inst->op != OP_LOAD && !op_is(inst->op, DIVIDES))
        return false;
    for (unsigned order = place->block->order; order <= inst->block->order; order++)
        each_inst (crossed, plan->blocks.items[order])
            if (!is_ahead_of(hoist, crossed, place) &&
                hoist->position[crossed->id] < hoist->position[inst->id] &&
                !can_cross(hoist, inst, crossed))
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

/* Makes `value` available ahead of the chain's first use, and says where that is. */
static bool hoist_before_uses(const Chain *chain, Inst *value, Builder *place) {
    Plan *plan = chain->plan;
    Hoist hoist = {.plan = plan,
                   .position = NEW_ARRAY(plan->arena, unsigned, plan->inst_count),
                   .is_moved = NEW_ARRAY(plan->arena, bool, plan->inst_count)};
    unsigned position = 0;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            hoist.position[inst->id] = position++;

    *place = before_first_use(chain, hoist.position);
    if (!plan_move(&hoist, value, place))
        return false;
    vec_each (access, hoist.overtaking)
        vec_push(plan->arena, &plan->overtaking, access);
    vec_each (inst, hoist.moved) {
        inst_remove(inst);
        inst_insert(place->block, place->before, inst);
    }
    return true;
}

/* A sum can be undone, which is cheaper than moving lanes. */
static Inst *build_previous(const Chain *chain, Builder *b, Inst *next) {
    Combiner combiner = carried_of(chain)->combiner;
    Inst *scan = next->op == OP_ZEXT ? operand(next, 0) : next;
    if (scan->op == OP_SCAN && scan->detail == chain->index &&
        (combiner == COMBINE_ADD || combiner == COMBINE_XOR))
        return build_cast(
            b, OP_ZEXT,
            build_binary(b, combiner == COMBINE_ADD ? OP_SUB : OP_XOR, scan, operand(scan, 0)),
            next->type);
    Inst *previous = build_inst(b, OP_PREVIOUS, next->type, next, NULL, NULL);
    previous->detail = chain->index;
    return previous;
}

bool make_recurrence(Chain *chain) {
    Inst *next = operand(chain->carry, 0);
    Builder b;
    if (!hoist_before_uses(chain, next, &b))
        return false;
    inst_replace(chain->start, build_previous(chain, &b, next));
    chain->carry->op = OP_LAST;
    carried_of(chain)->kind = CARRIED_SCALAR;
    return true;
}

/* What is under a last step that could as well be taken once, on the whole sum: cutting it to its
 * low bits, or to a limit. Otherwise `next` itself. */
static Inst *past_last_step(const Chain *chain, Inst *next) {
    if (next->operands.count != 2 || next->op == OP_PHI || operand(next, 1)->block ||
        !is_in_chain(chain, operand(next, 0)) || chain->users[operand(next, 0)->id].count > 1)
        return next;
    int64_t mask;
    bool keeps_low_bits =
        next->op == OP_AND && is_constant(operand(next, 1), &mask) && is_low_mask(mask);
    Combiner combiner =
        carries_all_bits(chain) ? combiner_up_to(chain, operand(next, 0)) : COMBINE_NONE;
    bool can_wait = (keeps_low_bits && combiner == COMBINE_ADD) ||
                    (is_intrinsic(next, "llvm.umin") && combiner == COMBINE_SATURATING);
    return can_wait ? operand(next, 0) : next;
}

/* The new value no longer depends on the old one, which leaves a recurrence. */
bool make_scan(Chain *chain) {
    Inst *end = past_last_step(chain, operand(chain->carry, 0));
    Combiner combiner = combiner_up_to(chain, end);
    if (combiner == COMBINE_NONE || !runs_once_per_iteration(chain->plan, end->block))
        return false;
    Builder b = builder_after(chain->plan, end);
    Inst *gain = build_gain(chain, end);
    Inst *scan = build_inst(&b, OP_SCAN, gain->type, gain, NULL, NULL);
    scan->detail = chain->index;
    carried_of(chain)->combiner = combiner;
    if (scan->type == end->type) {
        inst_replace(end, scan);
        return true;
    }
    /* The next iteration ignores the upper bits, but the rest of this one may not. */
    chain->carry->operands.items[0] = build_cast(&b, OP_ZEXT, scan, end->type);
    carried_of(chain)->result = NULL;
    return true;
}
