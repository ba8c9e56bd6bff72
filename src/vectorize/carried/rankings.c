/* A minimum or a maximum, and whatever is kept along with it.
 *
 *     if (x < best) { best = x; where = i; }
 *
 * Each lane does this on its own iterations, and notes when it last did. After the loop the lane
 * with the best value wins, and among equals the one that the scalar loop would have kept. That is
 * exact for floating point too: each NanRule has an order of its own, and the date tells 0 from -0.
 *
 * This file finds what takes part, and contest_proof.c whether it is a ranking. */
#include "vectorize/carried/contest.h"

#include "plan/cleanup.h"

#include <math.h>

enum { MAX_MEMBERS = 64, MAX_CANDIDATES = 4, MAX_CONDITIONS = 6 };

static bool add_once(Plan *plan, InstVec *list, Inst *inst) {
    vec_each (known, *list)
        if (known == inst)
            return false;
    vec_push(plan->arena, list, inst);
    return true;
}

static void add_member(Chain *chain, Inst *inst) {
    if (!chain->is_member[inst->id])
        vec_push(chain->plan->arena, &chain->members, inst);
    chain->is_member[inst->id] = true;
}

/* The order of the block where the ways from a branch have met again. */
static unsigned end_of_arms(const Plan *plan, const Block *branch) {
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

/* `signs` gets a bit for unsigned order, and another for signed. */
static void note_compare(Contest *c, const Inst *compare, unsigned *signs) {
    vec_each (value, compare->operands)
        if (!is_in_chain(&c->chain, value) && !(tests_for_nans(compare) && !value->block))
            add_once(c->chain.plan, &c->candidates, value);
    if (compare->op == OP_FCMP)
        c->has_nans |= !(compare->fast_math & LLVMFastMathNoNaNs);
    else if (compare->op == OP_INTRINSIC)
        *signs |= 1U << (combiner_of(compare, NULL) <= COMBINE_SMAX);
    else if (compare->detail > LLVMIntNE)
        *signs |= 1U << (compare->detail >= LLVMIntSGT);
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

static bool is_candidate(const Contest *c, const Inst *value) {
    vec_each (candidate, c->candidates)
        if (candidate == value)
            return true;
    return false;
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
        add_once(c->chain.plan, &c->conditions, value);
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

static bool find_contest(const Chain *chain, Contest *c) {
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
    c->is_signed = signs == 2;
    cast_roles(c);
    unsigned bits = type_bits(plan, chain->start->type);
    return signs != 3 && c->candidates.count <= MAX_CANDIDATES && find_conditions(c) &&
           (c->witness || (c->key && c->entrants.count == 1)) &&
           (!c->key || (bits >= 8 && bits <= 64 && !(bits & (bits - 1))));
}

/* Such a value may be a NaN, but is never -0. */
static bool is_magnitude(const Inst *value, unsigned *budget) {
    if (!spend(budget))
        return false;
    if (value->op == OP_INPUT && LLVMIsAConstantFP(value->origin)) {
        LLVMBool loses;
        return !signbit(LLVMConstRealGetDouble(value->origin, &loses));
    }
    bool is_fused = is_intrinsic(value, "llvm.fmuladd");
    bool is_square = (is_fused || value->op == OP_FMUL) && operand(value, 0) == operand(value, 1);
    bool keeps_sign = is_fused || value->op == OP_FADD || value->op == OP_FMUL ||
                      value->op == OP_FDIV || value->op == OP_FPEXT || value->op == OP_FPTRUNC ||
                      is_intrinsic(value, "llvm.sqrt");
    for (unsigned i = 2 * is_square; keeps_sign && i < value->operands.count; i++)
        keeps_sign = is_magnitude(operand(value, i), budget);
    return keeps_sign || is_intrinsic(value, "llvm.fabs");
}

static bool has_only_magnitudes(const Contest *c) {
    unsigned budget = EXPRESSION_BUDGET;
    vec_each (candidate, c->candidates)
        if (!is_magnitude(candidate, &budget))
            return false;
    return true;
}

/* An integer key is cheaper to read from the lanes. */
static LLVMValueRef source_of_entrant(const Contest *c, Entrant entrant) {
    bool is_integer_key =
        c->key && entrant.start == c->key->start && !type_is_float(entrant.start->type);
    return entrant.is_varied || is_integer_key ? NULL : source_of(c->chain.plan, entrant.taken);
}

/* Whether scalar code can find the winner again, in the rare case that the lanes cannot tell. */
static bool can_search_again(const Contest *c) {
    bool has_sources = c->always_counts && c->conditions.count == 0;
    vec_each (entrant, c->entrants)
        has_sources &= source_of_entrant(c, entrant) != NULL;
    return has_sources;
}

/* Equal keys differ only if they are 0 and -0. */
static bool needs_dates(const Contest *c, Ranking ranking) {
    if (!c->key || c->entrants.count > 1 || c->flag)
        return true;
    if (!type_is_float(c->key->start->type) || c->chain.request->may_reorder ||
        has_only_magnitudes(c))
        return false;
    return !can_search_again(c) || (ranking.nan == NAN_RESTARTS && ranking.prefers_first);
}

static bool tests_key_for_nan(const Contest *c, const Inst *test) {
    return tests_for_nans(test) && is_in_chain(&c->chain, operand(test, 0)) &&
           (operand(test, 1) == operand(test, 0) || !operand(test, 1)->block) &&
           !is_candidate(c, operand(test, 1));
}

/* Lanes that start from the worst number in place of a NaN miss only a candidate that is as bad. */
static bool ignore_nans(const Contest *c, Ranking ranking) {
    Plan *plan = c->chain.plan;
    bool is_never_worst = ranking.beats == LLVMRealOGT && has_only_magnitudes(c);
    if (ranking.starts_unset || !ranking.prefers_first || !(is_never_worst || can_search_again(c)))
        return false;
    vec_each (member, c->chain.members)
        if (tests_key_for_nan(c, member))
            inst_replace(member, plan_bool(plan, member->detail == LLVMRealORD));
    return true;
}

/* A copy of the key's chain, as it would run from a constant. Its members are the copies. */
static Chain replay(const Contest *c, double from, Inst **end) {
    Plan *plan = c->chain.plan;
    Chain copy = {.plan = plan, .start = plan_float(plan, c->key->start->type, from)};
    Map twins = {0};
    map_put(plan->arena, &twins, c->key->start, copy.start);
    vec_each (member, c->chain.members) {
        if (member == c->key->start || op_is(member->op, EFFECT))
            continue;
        Builder b = builder_before(plan, member);
        Inst *twin = build_copy(&b, member);
        twin->is_original = false;
        twin->fast_math = 0;
        vec_each (value, twin->operands)
            twin->operands.items[value_index] = map_get(&twins, value) ?: value;
        map_put(plan->arena, &twins, member, twin);
        vec_push(plan->arena, &copy.members, twin);
    }
    copy.known_ids = plan->inst_count;
    copy.is_member = NEW_ARRAY(plan->arena, bool, copy.known_ids);
    vec_each (twin, copy.members)
        copy.is_member[twin->id] = true;
    *end = map_get(&twins, operand(c->key->carry, 0));
    return copy;
}

static Inst *build_has_nan(Builder *b, InstVec values) {
    Inst *found = plan_bool(b->plan, false);
    for (unsigned i = 0; i < values.count; i += 2)
        found = build_binary(
            b, OP_OR, found,
            build_fcmp(b, LLVMRealUNO, values.items[i], values.items[i + (i + 1 < values.count)]));
    return found;
}

/* An iteration that wins even against the best that there can be makes all before it void. */
static void add_restart(const Contest *c, Ranking ranking, Inst *now) {
    Plan *plan = c->chain.plan;
    Builder b = builder_at_end(plan, plan->exit);
    Inst *fresh, *end, *restarts;
    replay(c, NAN, &fresh);
    if (c->always_counts && c->conditions.count == 0) {
        restarts = build_has_nan(&b, c->candidates);
    } else {
        Chain hopeless = replay(c, ranking.beats == LLVMRealOGT ? INFINITY : -INFINITY, &end);
        restarts = build_shadow(&hopeless, hopeless.start, end, plan_bool(plan, false),
                                plan_bool(plan, true));
    }
    build_inst(&b, OP_RESTART, NULL, restarts, fresh, now)->detail = c->chain.index;
}

static bool is_looked_at(const Contest *c, const Inst *start) {
    return (c->key && start == c->key->start) ||
           (c->flag && start == (c->flag->op == OP_ICMP ? operand(c->flag, 0) : c->flag));
}

static void rewrite(const Contest *c, Ranking ranking) {
    Plan *plan = c->chain.plan;
    bool is_dated = needs_dates(c, ranking);
    bool searches =
        c->key && can_search_again(c) && !(ranking.nan == NAN_RESTARTS && ranking.prefers_first);
    unsigned bits = c->key                    ? type_bits(plan, c->key->start->type)
                    : c->conditions.count > 0 ? width_of_data(plan, c->conditions.items[0])
                                              : 32;
    Inst *now = is_dated ? build_date(plan, bits) : NULL;
    unsigned chooser = now ? add_chooser(&c->chain, c->witness->start, c->witness->carry, now) : 0;
    if (ranking.nan == NAN_RESTARTS)
        add_restart(c, ranking, now);
    drop_last_values(&c->chain);
    if (ranking.nan == NAN_LOSES && ignore_nans(c, ranking))
        ranking.nan = NAN_IGNORED;
    ranking.can_search = searches;
    vec_each (entrant, c->entrants) {
        Carried *carried = &plan->carried.items[entrant.start->detail];
        carried->kind = CARRIED_CHOICE;
        carried->is_dated = is_dated;
        carried->chooser = chooser;
        carried->ranking = ranking;
        carried->source = source_of_entrant(c, entrant);
        if (carried->source && !is_looked_at(c, entrant.start))
            inst_remove(entrant.carry);
    }
}

/* A lane's best is beaten more often than the loop's, so what a win leads to must be harmless. */
static void check_arms(Plan *plan, const Block *branch) {
    unsigned end = end_of_arms(plan, branch);
    for (unsigned order = branch->order + 1; order < end; order++) {
        Block *block = plan->blocks.items[order];
        bool is_harmless = !block->region && !branch->region;
        each_inst (inst, block) {
            inst->flags &= ~(unsigned)POISON_FLAGS;
            is_harmless &=
                inst->op == OP_PHI || (op_is(inst->op, PURE) && !op_is(inst->op, DIVIDES));
        }
        if (!is_harmless)
            refuse(plan, REFUSED_CARRIED_VALUE, branch->condition->origin,
                   "what it does depends on the least or greatest value so far");
    }
}

bool make_ranking(Chain *chain) {
    Plan *plan = chain->plan;
    Contest contest;
    Ranking ranking;
    if ((chain->steers_branch && plan->searched.count > 0) || !find_contest(chain, &contest) ||
        !prove_ranking(&contest, &ranking) ||
        (ranking.nan == NAN_RESTARTS && plan->searched.count > 0))
        return false;
    rewrite(&contest, ranking);
    plan_remove_dead_code(plan);
    vec_each (branch, plan->blocks)
        if (branch->condition && is_in_chain(&contest.chain, branch->condition))
            check_arms(plan, branch);
    return true;
}

static Inst *build_is_better(Builder *b, const Inst *extreme, Inst *candidate, Inst *best) {
    bool is_minimum = is_intrinsic(extreme, "llvm.minnum"),
         wins_ties = candidate == operand(extreme, 0);
    LLVMRealPredicate order = (is_minimum ? LLVMRealOLT : LLVMRealOGT) | wins_ties;
    Inst *zero = plan_float(b->plan, best->type, 0);
    Inst *replaces_nan = build_binary(b, OP_AND, build_fcmp(b, LLVMRealUNO, best, zero),
                                      build_fcmp(b, LLVMRealORD, candidate, zero));
    return build_binary(b, OP_OR, build_fcmp(b, order, candidate, best), replaces_nan);
}

/* Of two zeros, x86's fmin and fmax keep the first, which makes them a ranking. */
bool spell_out_extremes(Chain *chain) {
    vec_each (member, chain->members) {
        bool is_extreme =
            is_intrinsic(member, "llvm.minnum") || is_intrinsic(member, "llvm.maxnum");
        Inst *best =
            is_extreme && chain->plan->machine.is_x86 ? running_operand(chain, member) : NULL;
        if (!best)
            continue;
        Builder b = builder_before(chain->plan, member);
        Inst *candidate = operand(member, operand(member, 0) == best);
        Inst *select =
            build_select(&b, build_is_better(&b, member, candidate, best), candidate, best);
        inst_replace(member, select);
        return true;
    }
    return false;
}
