/* The position of a minimum, and whatever else is kept along with it.
 *
 *     if (x < best) { best = x; where = i; }
 *
 * Each lane does this on its own iterations, and notes when it last did. After the loop the lane
 * with the best value wins, and among equals the one that the scalar loop would have kept. That is
 * exact for floating point too: a NaN never wins, and the date tells 0 from -0. */
#include "vectorize/carried/carried.h"

typedef struct {
    Inst *compare, *candidate;
    bool wins_if;   /* what the compare says when the candidate wins */
    unsigned beats; /* the predicate by which it then beats the old value, made strict */
    bool prefers_first;
} Challenge;

static unsigned swapped(const Inst *compare, unsigned predicate) {
    if (compare->op == OP_FCMP)
        return (predicate & 9) | (predicate & 2) << 1 | (predicate & 4) >> 1;
    return LLVMIntUGT + ((predicate - LLVMIntUGT) ^ 2);
}

static unsigned inverted(const Inst *compare, unsigned predicate) {
    return compare->op == OP_FCMP ? predicate ^ 15 : LLVMIntUGT + ((predicate - LLVMIntUGT) ^ 3);
}

/* The select that picks between a new value and `start`, by the challenge's compare. */
static bool follows_challenge(const Challenge *challenge, const Inst *next, const Inst *start) {
    return next->op == OP_SELECT && operand(next, 0) == challenge->compare &&
           operand(next, challenge->wins_if ? 2 : 1) == start &&
           operand(next, 1) != operand(next, 2);
}

/* LLVM turns an integer select into a minimum, and leaves the compare for the other values. */
static bool is_extreme_by(const Challenge *challenge, const Inst *next, const Inst *start) {
    static const unsigned predicates[] = {[COMBINE_SMIN] = LLVMIntSLT,
                                          [COMBINE_SMAX] = LLVMIntSGT,
                                          [COMBINE_UMIN] = LLVMIntULT,
                                          [COMBINE_UMAX] = LLVMIntUGT};
    Combiner combiner = next->op == OP_INTRINSIC ? combiner_of(next, start) : COMBINE_NONE;
    return combiner < COUNT_OF(predicates) && predicates[combiner] == challenge->beats &&
           operand(next, operand(next, 0) == start) == challenge->candidate &&
           operand(next, operand(next, 0) != start) == start;
}

static bool read_challenge(const Chain *chain, Inst *compare, bool wins_if, Challenge *challenge) {
    bool is_swapped = operand(compare, 0) == chain->start;
    unsigned predicate = (unsigned)compare->detail;
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return false;
    predicate = is_swapped ? swapped(compare, predicate) : predicate;
    predicate = wins_if ? predicate : inverted(compare, predicate);
    if (compare->op == OP_FCMP && (predicate < LLVMRealOGT || predicate > LLVMRealOLE))
        return false;
    *challenge = (Challenge){compare, operand(compare, is_swapped), wins_if, predicate & ~1U,
                             .prefers_first = !(predicate & 1)};

    Inst *next = operand(chain->carry, 0);
    if (chain->is_member[challenge->candidate->id])
        return false;
    return (follows_challenge(challenge, next, chain->start) &&
            operand(next, wins_if ? 1 : 2) == challenge->candidate) ||
           is_extreme_by(challenge, next, chain->start);
}

/* Whether `carry` hands on a value that only ever changes when the candidate wins. */
static bool is_passenger(const Chain *chain, const Challenge *challenge, const Inst *carry) {
    const Inst *next = operand(carry, 0);
    if (next->op != OP_SELECT)
        return false;
    const Inst *start = operand(next, challenge->wins_if ? 2 : 1);
    return start->op == OP_CARRIED && start->detail == carry->detail &&
           chain->plan->carried.items[carry->detail].kind == CARRIED_UNCLASSIFIED &&
           follows_challenge(challenge, next, start) && chain->users[start->id].count == 1 &&
           !chain->is_member[operand(next, challenge->wins_if ? 1 : 2)->id];
}

/* Nothing but the carried values may see the running best. */
static bool find_carries(const Chain *chain, const Challenge *challenge, InstVec *carries) {
    Map nexts = {0};
    vec_each (member, chain->members) {
        if (member->op != OP_CARRY)
            continue;
        if (member != chain->carry && !is_passenger(chain, challenge, member))
            return false;
        vec_push(chain->plan->arena, carries, member);
        map_put(chain->plan->arena, &nexts, operand(member, 0), member);
    }
    vec_each (member, chain->members) {
        bool is_result = member->op == OP_CARRY || member->op == OP_LAST;
        if (member != chain->start && member != challenge->compare &&
            !map_get(&nexts, is_result ? operand(member, 0) : member))
            return false;
        if (member->op == OP_LAST && chain->plan->carried.items[member->detail].phi)
            return false;
    }
    return true;
}

static void rewrite(Chain *chain, const Challenge *challenge, InstVec carries) {
    Plan *plan = chain->plan;
    Builder b = builder_before(plan, chain->carry);
    Inst *now, *date;
    unsigned chooser = new_chooser(plan, &now);
    date = build_inst(&b, OP_CARRIED, now->type, NULL, NULL, NULL);
    date->detail = chooser;
    Inst *next = challenge->wins_if ? build_select(&b, challenge->compare, now, date)
                                    : build_select(&b, challenge->compare, date, now);
    build_inst(&b, OP_CARRY, NULL, next, NULL, NULL)->detail = chooser;

    drop_last_values(chain);
    vec_each (carry, carries) {
        Carried *carried = &plan->carried.items[carry->detail];
        carried->kind = CARRIED_CHOICE;
        carried->chooser = chooser;
        carried->ranking = (Ranking){chain->index, challenge->beats, challenge->prefers_first};
    }
}

bool make_ranking(Chain *chain) {
    vec_each (user, chain->users[chain->start->id]) {
        if (chain->steers_branch || (user->op != OP_ICMP && user->op != OP_FCMP) ||
            user->block->region || !dominates(user->block, chain->plan->exit))
            continue;
        for (int wins_if = 1; wins_if >= 0; wins_if--) {
            Challenge challenge;
            InstVec carries = {0};
            if (read_challenge(chain, user, wins_if, &challenge) &&
                find_carries(chain, &challenge, &carries)) {
                rewrite(chain, &challenge, carries);
                return true;
            }
        }
    }
    return false;
}
