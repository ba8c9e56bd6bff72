/* Put back a branch that LLVM turned into a select, where its arm calls the math library.
 *
 *     t = b - log(d)                         if (d > 0) { t = b - log(d); x = t > e ? t : far }
 *     x = d > 0 && t > e ? t : far     =>    else x = far
 *
 * The call could set errno, so lanes that do not want it must not make it. */
#include "plan/match.h"
#include "vectorize/math/math.h"
#include "vectorize/pass/pass.h"

typedef struct {
    Plan *plan;
    const InstVec *users;
    unsigned known_ids; /* `users` covers no later instruction */
    Map is_steering;    /* the conditions of branches */
} Finder;

enum { MAX_DISTANCE = 64 };

static bool is_used_only_by(const Finder *finder, const Inst *inst, const Map *slice) {
    if (inst->id >= finder->known_ids || map_get(&finder->is_steering, inst))
        return false;
    vec_each (user, finder->users[inst->id])
        if (!map_get(slice, user))
            return false;
    return finder->users[inst->id].count > 0;
}

/* What `select` needs only where `gate` holds, last first. Empty if none of it is a math call. */
static InstVec find_arm(const Finder *finder, Inst *select, const Inst *gate, const Inst *other) {
    Arena *arena = finder->plan->arena;
    InstVec arm = {0};
    Map slice = {0};
    map_put(arena, &slice, select, select);
    bool has_math = false;
    Inst *inst = select->previous;
    for (unsigned distance = 0; inst && distance < MAX_DISTANCE;
         inst = inst->previous, distance++) {
        if (inst == gate || inst == other || !op_is(inst->op, PURE) || inst->op == OP_ESCAPE ||
            !is_used_only_by(finder, inst, &slice))
            continue;
        map_put(arena, &slice, inst, inst);
        vec_push(arena, &arm, inst);
        has_math |= is_math_inst(finder->plan, inst);
    }
    return has_math ? arm : (InstVec){0};
}

static bool try_gate(const Finder *finder, Inst *select, Inst *gate, unsigned side) {
    Inst *other = operand(select, 3 - side);
    InstVec arm = find_arm(finder, select, gate, other);
    if (arm.count == 0)
        return false;
    Builder b = builder_before(finder->plan, select);
    Inst *frozen = build_inst(&b, OP_FREEZE, gate->type, gate, NULL, NULL);
    Arms arms = build_if(&b, side == 1 ? frozen : build_not(&b, frozen), 0.3);
    vec_each_reversed (inst, arm) {
        inst_remove(inst);
        inst_insert(arms.then.block, NULL, inst);
    }
    Inst *chosen =
        gate == operand(select, 0) ? operand(select, side) : build_copy(&arms.then, select);
    inst_replace(select, join_values(&b, chosen, other));
    return true;
}

static bool unspeculate(const Finder *finder, Inst *select) {
    Inst *condition = operand(select, 0);
    /* Where the first test fails, the second may be of something that was never set. */
    if (as_logic(condition).kind == CONJUNCTION &&
        try_gate(finder, select, operand(condition, 0), 1))
        return true;
    return try_gate(finder, select, condition, 1) || try_gate(finder, select, condition, 2);
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    Finder finder = {plan, plan_find_users(plan->arena, plan), plan->inst_count,
                     .is_steering = {0}};
    vec_each (block, plan->blocks)
        if (block->condition)
            map_put(plan->arena, &finder.is_steering, block->condition, block);
    bool changed = false;
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts)
        if (inst->op == OP_SELECT && plan->searched.count == 0 && !type_is_bool(inst->type))
            changed |= unspeculate(&finder, inst);
    return changed;
}

const Pass pass_unspeculate = {
    .form = FORM_SCALAR, .before = REREADS_MARKED, .needs = PLAN_SHAPES, .run = run};
