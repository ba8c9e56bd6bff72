/* A minimum or a maximum, and whatever is kept along with it.
 *
 *     if (x < best) { best = x; where = i; }
 *
 * Each lane does this on its own iterations, and notes when it last did. After the loop the lane
 * with the best value wins, and among equals the one that the scalar loop would have kept. That is
 * exact for floating point too: each NanRule has an order of its own, and the date tells 0 from -0.
 *
 * contest.c finds what takes part, contest_proof.c whether it is a ranking, and this file
 * rewrites it. */
#include "vectorize/carried/contest.h"

#include "plan/cleanup.h"

#include <math.h>

/* Such a value may be a NaN, but is never -0. A square is one whatever its factor. */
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
    for (unsigned i = is_square ? 2 : 0; keeps_sign && i < value->operands.count; i++)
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

/* That of the data which decide, so that their masks fit the dates. */
static unsigned width_of_dates(const Contest *c) {
    if (c->key)
        return type_bits(c->chain.plan, c->key->start->type);
    return c->conditions.count > 0 ? width_of_data(c->chain.plan, c->conditions.items[0]) : 32;
}

static void rewrite(const Contest *c, Ranking ranking) {
    Plan *plan = c->chain.plan;
    bool is_dated = needs_dates(c, ranking);
    bool searches =
        c->key && can_search_again(c) && !(ranking.nan == NAN_RESTARTS && ranking.prefers_first);
    Inst *now = is_dated ? build_date(plan, width_of_dates(c)) : NULL;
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
    bool wins_ties = candidate == operand(extreme, 0);
    LLVMRealPredicate less = wins_ties ? LLVMRealOLE : LLVMRealOLT;
    LLVMRealPredicate greater = wins_ties ? LLVMRealOGE : LLVMRealOGT;
    LLVMRealPredicate order = is_intrinsic(extreme, "llvm.minnum") ? less : greater;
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
