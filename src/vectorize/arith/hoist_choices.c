/* Where a loop chooses between two values from outside it, do ahead of it what it does to either.
 *
 *     loop {                              fa = f(a); fb = f(b)
 *       x = select c, a, b        =>      loop {
 *       y = f(x) }                          y = select c, fa, fb }
 *
 * Half of the condition may be from outside too. LLVM does this only for constants. */
#include "vectorize/analysis/rebuild.h"
#include "vectorize/passes.h"

enum { MAX_DISTANCE = 24 };

static bool hoist_half_of_condition(Plan *plan, Inst *select) {
    const Region *region = select->block->region;
    Inst *condition = operand(select, 0);
    for (unsigned side = 0; (condition->op == OP_AND || condition->op == OP_OR) && side < 2;
         side++) {
        if (!is_fixed_in(region, operand(condition, side)))
            continue;
        Builder b = builder_at_end(plan, region->preheader);
        select->operands.items[condition->op == OP_AND ? 1 : 2] =
            build_select(&b, operand(condition, side), operand(select, 1), operand(select, 2));
        select->operands.items[0] = operand(condition, !side);
        return true;
    }
    return false;
}

static bool is_among(InstVec insts, const Inst *wanted) {
    vec_each (inst, insts)
        if (inst == wanted)
            return true;
    return false;
}

/* The select and what is computed from it alone, as far as only the last is used elsewhere. */
static InstVec find_chain(Plan *plan, const InstVec *users, unsigned known_ids, Inst *select) {
    InstVec chain = {0};
    vec_push(plan->arena, &chain, select);
    unsigned open_uses = users[select->id].count, closed = 1;
    Inst *inst = select->next;
    for (unsigned distance = 0; inst && distance < MAX_DISTANCE; inst = inst->next, distance++) {
        unsigned own = 0, fixed = 0;
        for (unsigned i = 0; i < inst->operands.count; i++) {
            own += is_among(chain, operand(inst, i));
            fixed += is_fixed_in(select->block->region, operand(inst, i));
        }
        bool is_arithmetic =
            op_is(inst->op, BINARY | CAST) || inst->op == OP_FNEG || inst->op == OP_INTRINSIC;
        if (!is_arithmetic || op_is(inst->op, DIVIDES) || own == 0 ||
            own + fixed < inst->operands.count || inst->id >= known_ids)
            continue;
        vec_push(plan->arena, &chain, inst);
        open_uses -= own;
        /* A blend of another width would need its mask converted. */
        if (open_uses == 0 && type_bits(plan, inst->type) == type_bits(plan, select->type))
            closed = chain.count;
        open_uses += users[inst->id].count;
    }
    chain.count = closed;
    return chain;
}

static Inst *compute_ahead(Plan *plan, InstVec chain, Inst *arm) {
    Rebuilder ahead = {builder_at_end(plan, chain.items[0]->block->region->preheader),
                       .is_sure = true};
    map_put(plan->arena, &ahead.copies, chain.items[0], arm);
    return rebuild(&ahead, vec_last(chain));
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    const InstVec *users = plan_find_users(plan->arena, plan);
    InstVec insts = plan_list_insts(plan);
    unsigned known_ids = plan->inst_count;
    bool changed = false;
    vec_each (select, insts) {
        const Region *region = select->op == OP_SELECT ? select->block->region : NULL;
        if (!region || !is_varying(operand(select, 0)) || type_is_bool(select->type) ||
            !is_fixed_in(region, operand(select, 1)) || !is_fixed_in(region, operand(select, 2)))
            continue;
        changed |= hoist_half_of_condition(plan, select);
        InstVec chain = find_chain(plan, users, known_ids, select);
        if (chain.count == 1)
            continue;
        Inst *arms[] = {compute_ahead(plan, chain, operand(select, 1)),
                        compute_ahead(plan, chain, operand(select, 2))};
        Builder b = builder_before(plan, vec_last(chain));
        inst_replace(vec_last(chain), build_select(&b, operand(select, 0), arms[0], arms[1]));
        changed = true;
    }
    return changed;
}

const Pass pass_hoist_choices = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
