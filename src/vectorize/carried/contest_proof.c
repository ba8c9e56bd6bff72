/* Prove that some compares, selects and branches keep the best of their candidates.
 *
 * Front ends and LLVM spell that in more ways than patterns could cover. But such code only
 * compares values and moves them, so all that matters is how they are ordered, and there are few
 * ways to order a few values. This runs one iteration on each of them, for every outcome of the
 * conditions. It is a ranking if the iteration has a winner of its own, whatever was carried into
 * it, which then either beats the best so far or changes nothing. */
#include "vectorize/carried/contest.h"

#include "vectorize/analysis/ranges.h"

enum { MAX_RUNS = 40000 }; /* for one contest, under all rankings */
enum { NAN_RANK = -1, NO_RANK = -2 };
enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 }; /* the bits of LLVM's real predicates */
enum { NO_FLAG = -1 };

/* One way for the values to be ordered, and what an iteration makes of it. Candidates have odd
 * ranks, so that the key can lie between any two. */
typedef struct {
    Contest *contest;
    Plan *plan;
    int key, *ranks;
    bool flag;
    unsigned conditions; /* a bit for each */
    Inst **values;       /* of the members, by id: a constant, a start, or something from outside */
    Inst *truth[2];
    unsigned runs_left;
    bool has_failed;
} World;

typedef struct {
    Ranking ranking;
    bool seeks_greatest;
    int unset; /* what the flag says before the first win, or NO_FLAG */
} Guess;

static int rank_of(const World *w, const Inst *value) {
    if (w->contest->key && value == w->contest->key->start)
        return w->key;
    vec_each (candidate, w->contest->candidates)
        if (candidate == value)
            return w->ranks[candidate_index];
    return NO_RANK;
}

static Inst *value_of(World *w, Inst *inst);

static unsigned relation(World *w, const Inst *inst) {
    int ranks[2];
    for (unsigned i = 0; i < 2; i++) {
        Inst *value = value_of(w, operand(inst, i));
        bool is_zero = value->op == OP_INPUT && LLVMIsNull(value->origin);
        ranks[i] = tests_for_nans(inst) && is_zero ? 0 : rank_of(w, value);
        w->has_failed |= ranks[i] == NO_RANK;
    }
    if (ranks[0] == NAN_RANK || ranks[1] == NAN_RANK)
        return UNORDERED;
    return ranks[0] == ranks[1] ? EQUAL : ranks[0] > ranks[1] ? GREATER : LESS;
}

static unsigned relations_that_pass(const Inst *compare) {
    static const unsigned orders[] = {GREATER, GREATER | EQUAL, LESS, LESS | EQUAL};
    if (compare->op == OP_FCMP)
        return (unsigned)compare->detail;
    if (is_equality(compare->detail))
        return compare->detail == LLVMIntEQ ? EQUAL : GREATER | LESS;
    return orders[(compare->detail - LLVMIntUGT) % 4];
}

static Inst *value_of(World *w, Inst *inst) {
    if (is_in_chain(&w->contest->chain, inst))
        return w->values[inst->id];
    vec_each (condition, w->contest->conditions)
        if (condition == inst)
            return w->truth[w->conditions >> condition_index & 1];
    return tests_for_nans(inst) ? w->truth[!!(relation(w, inst) & inst->detail)] : inst;
}

static bool holds(World *w, Inst *condition) {
    Inst *value = value_of(w, condition);
    w->has_failed |= value != w->truth[0] && value != w->truth[1];
    return value == w->truth[1];
}

static Inst *run_phi(World *w, const Inst *phi) {
    const Block *from = NULL, *block = phi->block->dominator;
    while (block->order < phi->block->order) {
        from = block;
        block = block->successors[block->condition && !holds(w, block->condition)];
    }
    /* If this iteration passes the phi by, nothing will ask for it. */
    return value_of(w, operand(phi, block == phi->block ? predecessor_index(block, from) : 0));
}

static Inst *run_member(World *w, Inst *inst) {
    if (inst == w->contest->flag)
        return w->truth[w->flag];
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP:
        return w->truth[!!(relation(w, inst) & relations_that_pass(inst))];
    case OP_AND:
        return w->truth[holds(w, operand(inst, 0)) && holds(w, operand(inst, 1))];
    case OP_OR:
        return w->truth[holds(w, operand(inst, 0)) || holds(w, operand(inst, 1))];
    case OP_XOR:
        return w->truth[holds(w, operand(inst, 0)) != holds(w, operand(inst, 1))];
    case OP_SELECT:
        return value_of(w, operand(inst, holds(w, operand(inst, 0)) ? 1 : 2));
    case OP_PHI:
        return run_phi(w, inst);
    case OP_INTRINSIC: {
        bool is_maximum = is_integer_maximum(combiner_of(inst, NULL));
        return value_of(w, operand(inst, (relation(w, inst) == GREATER) != is_maximum));
    }
    case OP_CARRIED:
        return inst;
    default:
        return value_of(w, operand(inst, 0));
    }
}

static void run_iteration(World *w, int key, bool flag) {
    w->key = key;
    w->flag = flag;
    w->has_failed |= !spend(&w->runs_left);
    vec_each (member, w->contest->chain.members)
        w->values[member->id] = run_member(w, member);
}

static Inst *outcome(const World *w, const Entrant *entrant) {
    return w->values[entrant->carry->id];
}

static bool has_won(const World *w) {
    const Entrant *entrant = w->contest->witness ?: w->contest->key;
    return outcome(w, entrant) != entrant->start;
}

/* Equal integers are the same, whichever of them a minimum hands on. */
static bool has_outcome(const World *w, const Entrant *entrant, const Inst *wanted) {
    if (entrant == w->contest->key && !type_is_float(entrant->start->type))
        return rank_of(w, outcome(w, entrant)) == rank_of(w, wanted);
    return outcome(w, entrant) == wanted;
}

static bool beats(const Guess *guess, int winner, int key) {
    if (!guess->ranking.beats || winner == NAN_RANK)
        return false;
    if (key == NAN_RANK)
        return guess->ranking.nan != NAN_STAYS;
    return winner == key ? !guess->ranking.prefers_first : (winner > key) == guess->seeks_greatest;
}

/* Whether a test of an entrant against a constant is sure to give `answer` for a new value. */
static bool is_sure(Plan *plan, const Inst *test, const Inst *value, bool answer) {
    int64_t constant;
    Range range = range_of_integer(plan, value);
    if (!is_constant(operand(test, 1), &constant) || is_unsigned_order(test->detail))
        return false;
    unsigned possible = (range.least < constant ? LESS : 0) |
                        (range.greatest > constant ? GREATER : 0) |
                        (is_within((Range){constant, constant}, range) ? EQUAL : 0);
    return (possible & relations_that_pass(test)) == (answer ? possible : 0);
}

/* A win must replace every entrant with something new, and raise the flag. */
static bool note_win(World *w, const Guess *guess, Inst **winner) {
    Contest *c = w->contest;
    for (unsigned i = 0; i < c->entrants.count; i++) {
        Entrant *entrant = &c->entrants.items[i];
        Inst *value = winner[i] = outcome(w, entrant);
        if (is_in_chain(&c->chain, value) || (entrant == c->key && rank_of(w, value) == NO_RANK))
            return false;
        entrant->is_varied |= entrant->taken && entrant->taken != value;
        entrant->taken = value;
        if (guess->unset == NO_FLAG)
            continue;
        if (entrant->start == c->flag && value != w->truth[!guess->unset])
            return false;
        if (c->flag->op == OP_ICMP && operand(c->flag, 0) == entrant->start &&
            !is_sure(w->plan, c->flag, value, !guess->unset))
            return false;
    }
    return true;
}

/* For one order of the candidates and one outcome of the conditions. The iteration's own winner is
 * what it keeps when it starts from the worst key. */
static bool fits_every_start(World *w, const Guess *guess, Inst **winner) {
    Contest *c = w->contest;
    int top = 2 * (int)c->candidates.count;
    run_iteration(w, guess->seeks_greatest ? 0 : top, guess->unset == 1);
    bool has_winner = has_won(w), restarts = false;
    if (has_winner && !note_win(w, guess, winner))
        return false;
    int rank = has_winner && c->key ? rank_of(w, outcome(w, c->key)) : NO_RANK;
    if (guess->ranking.nan == NAN_RESTARTS) {
        run_iteration(w, guess->seeks_greatest ? top : 0, false);
        restarts = has_won(w);
        if (rank == NAN_RANK && !restarts)
            return false;
    }
    bool has_nan = false;
    for (unsigned i = 0; i < c->candidates.count; i++)
        has_nan |= w->ranks[i] == NAN_RANK;
    c->always_counts &=
        (has_winner || has_nan) && (guess->ranking.nan != NAN_RESTARTS || restarts == has_nan);
    for (int key = c->has_nans ? NAN_RANK : 0; key <= top; key++) {
        for (int flag = 0; flag <= (c->flag != NULL); flag++) {
            run_iteration(w, key, flag);
            bool wins = has_winner && (flag == guess->unset || restarts || beats(guess, rank, key));
            for (unsigned i = 0; i < c->entrants.count; i++) {
                const Entrant *entrant = &c->entrants.items[i];
                if (!has_outcome(w, entrant, wins ? winner[i] : w->values[entrant->start->id]))
                    return false;
            }
        }
    }
    return !w->has_failed;
}

/* Counts through all orders. False once it is back at the first. */
static bool next_order(World *w) {
    int count = (int)w->contest->candidates.count;
    for (int i = 0; i < count; i++) {
        w->ranks[i] += 2;
        if (w->ranks[i] < 2 * count)
            return true;
        w->ranks[i] = w->contest->has_nans ? NAN_RANK : 1;
    }
    return false;
}

static bool is_borne_out(World *w, const Guess *guess) {
    Contest *c = w->contest;
    Inst **winner = NEW_ARRAY(w->plan->arena, Inst *, c->entrants.count);
    for (unsigned i = 0; i < c->candidates.count; i++)
        w->ranks[i] = c->has_nans ? NAN_RANK : 1;
    for (unsigned i = 0; i < c->entrants.count; i++) {
        c->entrants.items[i].taken = NULL;
        c->entrants.items[i].is_varied = false;
    }
    c->always_counts = true;
    do {
        for (w->conditions = 0; w->conditions < 1U << c->conditions.count; w->conditions++)
            if (!fits_every_start(w, guess, winner))
                return false;
    } while (next_order(w));
    return true;
}

static unsigned strict_predicate(const Contest *c, bool seeks_greatest) {
    if (!c->key)
        return 0;
    if (type_is_float(c->key->start->type))
        return seeks_greatest ? LLVMRealOGT : LLVMRealOLT;
    if (c->is_signed)
        return seeks_greatest ? LLVMIntSGT : LLVMIntSLT;
    return seeks_greatest ? LLVMIntUGT : LLVMIntULT;
}

/* Lanes cannot be combined under the other rankings. If a NaN were to stay once a flag had let it
 * in, for example, it would hide the rest of its own lane only. */
static bool can_settle(const Contest *c, const Guess *guess) {
    Ranking ranking = guess->ranking;
    if ((ranking.starts_unset && (!c->flag || !c->witness)) ||
        (!c->has_nans && ranking.nan != NAN_STAYS) || ranking.nan == NAN_IGNORED)
        return false;
    if (!c->key)
        return ranking.starts_unset && ranking.prefers_first && !guess->seeks_greatest;
    if (ranking.nan == NAN_RESTARTS)
        return c->entrants.count == 1 && !c->chain.steers_branch && !c->flag;
    return !ranking.starts_unset || !c->has_nans ||
           (ranking.nan == NAN_LOSES && ranking.prefers_first);
}

bool prove_ranking(Contest *contest, Ranking *ranking) {
    Plan *plan = contest->chain.plan;
    World w = {contest, plan, .ranks = NEW_ARRAY(plan->arena, int, contest->candidates.count),
               .truth = {plan_bool(plan, false), plan_bool(plan, true)}, .runs_left = MAX_RUNS};
    w.values = NEW_ARRAY(plan->arena, Inst *, plan->inst_count);
    for (int unset = NO_FLAG; unset <= 1; unset++) {
        for (NanRule nan = NAN_STAYS; nan <= NAN_RESTARTS; nan++) {
            for (unsigned way = 0; way < 4 && !w.has_failed; way++) {
                bool seeks_greatest = way & 1, prefers_first = way < 2;
                *ranking = (Ranking){
                    contest->chain.index, strict_predicate(contest, seeks_greatest),
                    .prefers_first = prefers_first, .starts_unset = unset != NO_FLAG, .nan = nan};
                Guess guess = {*ranking, seeks_greatest, unset};
                if (can_settle(contest, &guess) && is_borne_out(&w, &guess))
                    return true;
            }
        }
    }
    return false;
}
