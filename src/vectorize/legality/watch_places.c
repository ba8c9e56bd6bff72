#include "vectorize/legality/watch_places.h"

#include "bridge/memory.h"
#include "plan/flow.h"
#include "vectorize/legality/private_arrays.h"
#include "vectorize/math/math.h"

static bool lasts(const Plan *plan, const Inst *inst) {
    if (inst->op == OP_STORE)
        return !(inst->flags & OWN_MEMORY) && !is_private(plan, inst->access.pointer);
    if (inst->op == OP_CALL) /* the scalar loop sets errno again */
        return !is_math_inst(plan, inst) && ir_has_side_effects(inst->origin);
    bool is_harmless = inst->op == OP_WATCH || inst->op == OP_ASSERT || inst->op == OP_TOUCH;
    return (op_is(inst->op, EFFECT) && !is_harmless) || inst->op == OP_PREVIOUS ||
           inst->op == OP_SCAN || inst->op == OP_SEQUENCE || inst->op == OP_DATE;
}

/* As `sum[i] = 0` and `sum[i] += x` do, if an inner loop has the second. promote_memory.c may put
 * such stores off; if it does not, the finished plan is refused. */
static bool may_be_put_off(const Plan *plan, const Inst *store) {
    const Inst *address = operand(store, 0);
    if (address->block && address->block->region)
        return false;
    vec_each (block, plan->blocks)
        for (const Inst *inst = block->region ? block->first : NULL; inst; inst = inst->next)
            if (inst->op == OP_STORE && operand(inst, 0) == address)
                return true;
    return false;
}

/* There is one at the end, at the latest. */
static Builder before_first_change(Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (lasts(plan, inst) && !(inst->op == OP_STORE && may_be_put_off(plan, inst)))
                return builder_before(plan, inst);
    return builder_at_end(plan, plan->exit);
}

static bool is_ahead_of(const Inst *inst, const Builder *place) {
    if (inst->block != place->block)
        return !inst->block || inst->block->order < place->block->order;
    while (inst && inst != place->before)
        inst = inst->next;
    return inst == place->before;
}

bool keeps_low_bits(const Plan *plan, const Inst *inst) {
    int64_t shift;
    if (inst->op == OP_SHL)
        return is_constant(operand(inst, 1), &shift) && shift < 32 &&
               type_bits(plan, inst->type) >= 32;
    if (inst->op == OP_SEXT || inst->op == OP_ZEXT)
        return type_bits(plan, operand(inst, 0)->type) >= 32;
    return (inst->op == OP_PTRADD || inst->op == OP_ADD || inst->op == OP_SUB ||
            inst->op == OP_MUL) &&
           type_bits(plan, inst->type) >= 32;
}

bool is_known_at(const Inst *value, const Builder *place, unsigned depth) {
    if (!value->block || (is_ahead_of(value, place) && value != place->before &&
                          dominates(value->block, place->block)))
        return true;
    bool is_known = depth < MAX_ADDRESS_DEPTH && keeps_low_bits(place->plan, value);
    for (unsigned i = 0; is_known && i < value->operands.count; i++)
        is_known = is_known_at(operand(value, i), place, depth + 1);
    return is_known;
}

Builder place_for_watch(Plan *plan, Inst *load) {
    Builder place = before_first_change(plan);
    while (place.block->region)
        place = builder_at_end(plan, place.block->region->preheader);
    if (!is_ahead_of(load, &place)) {
        while (!runs_once_per_iteration(plan, place.block))
            place = builder_at_end(plan, place.block->dominator);
        return place;
    }
    place = builder_before(plan, load);
    while (place.block->region) {
        Builder outside = builder_at_end(plan, place.block->region->preheader);
        if (!dominates(place.block, place.block->region->latch) ||
            !is_known_at(operand(load, 0), &outside, 0))
            break;
        place = outside;
    }
    return place;
}

/* A choice or a narrowed extreme is settled as if it had seen some iteration. */
static bool can_settle_early(Carried carried) {
    return carried.kind != CARRIED_CHOICE && !carried.is_narrowed;
}

/* A pass may have hoisted a load, whose stale value could then lead another astray. */
static bool are_ahead_of_loads(const Plan *plan, WatchVec watches) {
    Map has_watch = {0};
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (inst->op == OP_WATCH)
                map_put(plan->arena, &has_watch, inst->origin, inst);
            for (unsigned i = 0; inst->op == OP_LOAD && i < watches.count; i++)
                if (inst->origin == watches.items[i].load && !map_get(&has_watch, inst->origin))
                    return false;
        }
    }
    return true;
}

bool can_leave_at_watches(const Plan *plan, WatchVec watches) {
    if (!are_ahead_of_loads(plan, watches))
        return false;
    vec_each (carried, plan->carried)
        if (!can_settle_early(carried))
            return false;
    bool *has_changed = NEW_ARRAY(plan->arena, bool, plan->blocks.count);
    for (bool has_news = true; has_news;) {
        has_news = false;
        vec_each (block, plan->blocks) {
            bool changed = false;
            vec_each (from, block->predecessors)
                changed |= has_changed[from->order];
            each_inst (inst, block) {
                if (changed && inst->op == OP_WATCH)
                    return false;
                changed |= lasts(plan, inst);
            }
            has_news |= changed != has_changed[block->order];
            has_changed[block->order] = changed;
        }
    }
    return true;
}
