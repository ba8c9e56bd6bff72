/* Find the carried values that change along with a minimum or a maximum, and what decides that. */
#include "vectorize/carried/contest.h"

enum { MAX_MEMBERS = 64, MAX_CANDIDATES = 4, MAX_CONDITIONS = 6 };
enum { UNSIGNED_ORDER = 1, SIGNED_ORDER = 2, BOTH_ORDERS = 3 };

static void add_member(Chain *chain, Inst *inst) {
    if (!chain->is_member[inst->id])
        vec_push(chain->plan->arena, &chain->members, inst);
    chain->is_member[inst->id] = true;
}

unsigned end_of_arms(const Plan *plan, const Block *branch) {
    unsigned end = branch->order + 1;
    for (unsigned order = branch->order; order < end; order++) {
        const Block *block = plan->blocks.items[order];
        for (unsigned i = 0; i < successor_count(block); i++)
            end = block->successors[i]->order > end ? block->successors[i]->order : end;
    }
    return end;
}

static void add_steered_phis(Chain *chain, const Inst *condition) {
    Plan *plan = chain->plan;
    vec_each (branch, plan->blocks) {
        if (branch->condition != condition)
            continue;
        chain->steers_branch = true;
        for (unsigned order = end_of_arms(plan, branch); order > branch->order; order--)
            each_phi (phi, plan->blocks.items[order])
                if (tells_apart(phi, branch->order))
                    add_member(chain, phi);
    }
}

static bool is_unclassified(const Plan *plan, const Inst *state) {
    return plan->carried.items[state->detail].kind == CARRIED_UNCLASSIFIED;
}

static void add_if_flag(Chain *chain, Inst *value) {
    if (value && value->op == OP_CARRIED && type_is_bool(value->type) &&
        is_unclassified(chain->plan, value))
        add_member(chain, value);
}

static void add_flags(Chain *chain, const Inst *member) {
    vec_each (value, member->operands)
        add_if_flag(chain, value);
    if (member->op == OP_PHI)
        for (unsigned order = member->block->dominator->order; order < member->block->order;
             order++)
            add_if_flag(chain, chain->plan->blocks.items[order]->condition);
}

/* From the key to all that it decides, and to the carried conditions that have a say. */
static bool find_members(Contest *c) {
    Chain *chain = &c->chain;
    Plan *plan = chain->plan;
    vec_each (member, chain->members) {
        if (chain->members.count > MAX_MEMBERS || member->block->region)
            return false;
        vec_each (user, chain->users[member->id])
            add_member(chain, user);
        add_flags(chain, member);
        add_steered_phis(chain, member);
        if (member->op != OP_CARRY)
            continue;
        Inst *start = find_state(plan->entry, OP_CARRIED, (unsigned)member->detail);
        if (!start || !is_unclassified(plan, start))
            return false;
        add_member(chain, start);
        vec_push(plan->arena, &c->entrants, (Entrant){start, member, .taken = NULL});
    }
    InstVec insts = plan_list_insts(plan);
    chain->members = (InstVec){0};
    vec_each (inst, insts)
        if (chain->is_member[inst->id])
            vec_push(plan->arena, &chain->members, inst);
    return true;
}

static bool is_test_of_entrant(const Inst *inst) {
    int64_t constant;
    return inst->op == OP_ICMP && operand(inst, 0)->op == OP_CARRIED &&
           is_constant(operand(inst, 1), &constant);
}

/* Adds the orders by which it compares integers to `signs`. */
static void note_compare(Contest *c, const Inst *compare, unsigned *signs) {
    vec_each (value, compare->operands)
        if (!is_in_chain(&c->chain, value) && !(tests_for_nans(compare) && !value->block))
            vec_push_once(c->chain.plan->arena, &c->candidates, value);
    if (compare->op == OP_FCMP)
        c->has_nans |= !(compare->fast_math & LLVMFastMathNoNaNs);
    else if (compare->op == OP_INTRINSIC)
        *signs |= is_signed_extreme(combiner_of(compare, NULL)) ? SIGNED_ORDER : UNSIGNED_ORDER;
    else if (!is_equality(compare->detail))
        *signs |= is_signed_order(compare->detail) ? SIGNED_ORDER : UNSIGNED_ORDER;
}

static bool is_entrant(const Contest *c, const Inst *start, const Inst *next) {
    vec_each (entrant, c->entrants)
        if (entrant.start == start || operand(entrant.carry, 0) == next)
            return true;
    return false;
}

/* Nothing but the carried values may see the best so far. */
static bool note_member(Contest *c, Inst *member, unsigned *signs) {
    if (is_test_of_entrant(member) || (member->op == OP_CARRIED && type_is_bool(member->type))) {
        if (c->flag)
            return false;
        c->flag = member;
    } else if (member->op == OP_ICMP || member->op == OP_FCMP || is_integer_extreme(member)) {
        note_compare(c, member, signs);
        return true;
    }
    switch (member->op) {
    case OP_CARRIED:
        return is_entrant(c, member, NULL);
    case OP_LAST:
        return !c->chain.plan->carried.items[member->detail].phi &&
               is_entrant(c, NULL, operand(member, 0));
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return type_is_bool(member->type);
    default:
        return member->op == OP_SELECT || member->op == OP_PHI || member->op == OP_FREEZE ||
               member->op == OP_CARRY || member == c->flag;
    }
}

bool is_candidate(const Contest *c, const Inst *value) {
    return vec_has(c->candidates, value);
}

static bool is_candidate_or_zero(const Contest *c, const Inst *value) {
    return is_candidate(c, value) || (value->op == OP_INPUT && LLVMIsNull(value->origin));
}

static void note_condition(Contest *c, Inst *value) {
    int64_t constant;
    if (!value || !type_is_bool(value->type) || is_in_chain(&c->chain, value) ||
        is_constant(value, &constant))
        return;
    if (!tests_for_nans(value) || !is_candidate_or_zero(c, operand(value, 0)) ||
        !is_candidate_or_zero(c, operand(value, 1)))
        vec_push_once(c->chain.plan->arena, &c->conditions, value);
}

static bool find_conditions(Contest *c) {
    vec_each (member, c->chain.members) {
        vec_each (value, member->operands)
            note_condition(c, value);
        if (member->op != OP_PHI)
            continue;
        for (unsigned order = member->block->dominator->order; order < member->block->order;
             order++) {
            const Block *block = c->chain.plan->blocks.items[order];
            if (block->region)
                return false;
            note_condition(c, block->condition);
        }
    }
    return c->conditions.count <= MAX_CONDITIONS;
}

static void cast_roles(Contest *c) {
    for (const Entrant *entrant = c->entrants.items;
         entrant < c->entrants.items + c->entrants.count; entrant++) {
        if (entrant->start == c->chain.start && c->candidates.count > 0)
            c->key = entrant;
        else if (!type_is_bool(entrant->start->type))
            c->witness = entrant;
    }
    if (!c->witness && (c->flag || type_is_float(c->chain.start->type)))
        c->witness = c->key;
}

bool find_contest(const Chain *chain, Contest *c) {
    Plan *plan = chain->plan;
    *c = (Contest){.chain = *chain};
    c->chain.members = (InstVec){0};
    c->chain.is_member = NEW_ARRAY(plan->arena, bool, plan->inst_count);
    add_member(&c->chain, chain->start);
    if (!find_members(c))
        return false;
    unsigned signs = 0;
    vec_each (member, c->chain.members)
        if (!note_member(c, member, &signs))
            return false;
    c->is_signed = signs == SIGNED_ORDER;
    cast_roles(c);
    unsigned bits = type_bits(plan, chain->start->type);
    return signs != BOTH_ORDERS && c->candidates.count <= MAX_CANDIDATES && find_conditions(c) &&
           (c->witness || (c->key && c->entrants.count == 1)) &&
           (!c->key || (bits >= 8 && bits <= 64 && !(bits & (bits - 1))));
}
