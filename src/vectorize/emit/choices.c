/* Emit the end of a choice or a ranking (carried/choices.c): first the best key, then the right
 * date among the lanes that have it, then the right lane among those of that date. */
#include "vectorize/emit/choices.h"

#include "vectorize/emit/counter.h"
#include "vectorize/emit/lane_arrays.h"
#include "vectorize/emit/slots.h"

#include <math.h>

static const double RARELY = 0.001, MOSTLY = 0.9; /* chances of branches */

/* Dates count widths since the start of the leg, rounded up for a last vector that overlaps. */
LLVMValueRef emit_date(Emitter *e, LLVMTypeRef type) {
    int64_t width = e->layout.width;
    LLVMValueRef since = BUILD(e, Sub, e->first, e->leg.first);
    since = BUILD(e, Add, since, const_count(e, 2 * width - 1));
    return BUILD(e, TruncOrBitCast, BUILD(e, UDiv, since, const_count(e, width)), type);
}

static LLVMValueRef emit_iteration(Emitter *e, LLVMValueRef date, LLVMValueRef lane) {
    LLVMTypeRef wide = int_type(e->plan, 64);
    LLVMValueRef since = BUILD(e, Sub, BUILD(e, ZExtOrBitCast, date, wide), const_count(e, 1));
    LLVMValueRef first =
        BUILD(e, Add, e->leg.first, BUILD(e, Mul, since, const_count(e, e->layout.width)));
    if (e->leg.latest)
        first = emit_umin(e, first, e->leg.latest);
    return BUILD(e, Add, first, BUILD(e, IntCast2, lane, wide, false));
}

static LLVMValueRef *new_vectors(const Emitter *e) {
    return NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
}

static bool is_real_predicate(unsigned predicate) {
    return predicate <= LLVMRealPredicateTrue;
}

static LLVMValueRef emit_compare(Emitter *e, unsigned predicate, LLVMValueRef a, LLVMValueRef b) {
    if (is_real_predicate(predicate))
        return BUILD(e, FCmp, (LLVMRealPredicate)predicate, a, b);
    return BUILD(e, ICmp, (LLVMIntPredicate)predicate, a, b);
}

/* In some lanes, while others hold numbers. */
static bool holds_nans(Ranking ranking) {
    return ranking.nan == NAN_LOSES || ranking.nan == NAN_RESTARTS;
}

static LLVMValueRef emit_better(Emitter *e, Ranking ranking, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef better = BUILD(e, Select, emit_compare(e, ranking.beats, b, a), b, a);
    if (!holds_nans(ranking))
        return better;
    return BUILD(e, Select, BUILD(e, FCmp, LLVMRealUNO, a, a), b, better);
}

/* In every lane of the result. */
static LLVMValueRef emit_best(Emitter *e, Ranking ranking, const LLVMValueRef *parts) {
    unsigned width = e->layout.width;
    int *partners = NEW_ARRAY(e->plan->arena, int, width);
    LLVMValueRef best = parts[0];
    for (unsigned part = 1; part < e->layout.parts; part++)
        best = emit_better(e, ranking, best, parts[part]);
    for (unsigned distance = width / 2; distance > 0; distance /= 2) {
        for (unsigned i = 0; i < width; i++)
            partners[i] = (int)(i ^ distance);
        best = emit_better(e, ranking, best, emit_shuffle(e, best, NULL, partners, width));
    }
    return best;
}

static LLVMValueRef emit_is_any(Emitter *e, const LLVMValueRef *masks) {
    LLVMValueRef merged = masks[0];
    for (unsigned part = 1; part < e->layout.parts; part++)
        merged = BUILD(e, Or, merged, masks[part]);
    return BUILD(e, IsNotNull, BUILD(e, BitCast, merged, int_type(e->plan, e->layout.width)));
}

static LLVMValueRef worst_key(const Plan *plan, Ranking ranking) {
    LLVMTypeRef type = plan->carried.items[ranking.key].type;
    if (type_is_float(type))
        return LLVMConstReal(type, ranking.beats == LLVMRealOGT ? -INFINITY : INFINITY);
    uint64_t sign = is_signed_order(ranking.beats) ? UINT64_C(1) << (type_bits(plan, type) - 1) : 0;
    return const_int(type, (int64_t)(is_upper_bound(ranking.beats) ? ~sign : sign));
}

LLVMValueRef emit_start_of_choice(Emitter *e, unsigned index, LLVMValueRef scalar) {
    Ranking ranking = e->plan->carried.items[index].ranking;
    if (ranking.nan != NAN_IGNORED || ranking.key != index)
        return scalar;
    return BUILD(e, Select, BUILD(e, FCmp, LLVMRealUNO, scalar, scalar),
                 worst_key(e->plan, ranking), scalar);
}

/* Lanes that have not chosen hold what the leg started with. Under the plainest ranking any lane
 * that has chosen is better. Otherwise they are left out, and so are NaNs, unless that is all. */
static LLVMValueRef *emit_leaders(Emitter *e, Ranking ranking, const LLVMValueRef *dates,
                                  LLVMValueRef *best_key) {
    LLVMValueRef *keys = load_parts(e, ranking.key), *counted = new_vectors(e);
    LLVMValueRef *have_chosen = new_vectors(e), *leaders = new_vectors(e);
    bool is_plain = !ranking.starts_unset && !holds_nans(ranking);
    unsigned equals = is_real_predicate(ranking.beats) ? LLVMRealOEQ : LLVMIntEQ;
    for (unsigned part = 0; part < e->layout.parts; part++) {
        have_chosen[part] = BUILD(e, IsNotNull, dates[part]);
        LLVMValueRef counts =
            BUILD(e, And, have_chosen[part], emit_compare(e, equals, keys[part], keys[part]));
        counted[part] = is_plain ? keys[part]
                                 : BUILD(e, Select, counts, keys[part],
                                         emit_splat(e, worst_key(e->plan, ranking)));
    }
    LLVMValueRef best = emit_best(e, (Ranking){.beats = ranking.beats}, counted);
    *best_key = emit_element(e, best, 0);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        leaders[part] = emit_compare(e, equals, keys[part], best);
        if (!is_plain)
            leaders[part] = BUILD(e, And, leaders[part], have_chosen[part]);
    }
    LLVMValueRef has_number = holds_nans(ranking) ? emit_is_any(e, leaders) : NULL;
    for (unsigned part = 0; has_number && part < e->layout.parts; part++)
        leaders[part] = BUILD(e, Or, leaders[part], emit_splat(e, BUILD(e, Not, has_number)));
    return leaders;
}

/* A copy of an LLVM value of the loop, for one iteration. */
static LLVMValueRef emit_again(Emitter *e, LLVMValueRef value, LLVMValueRef iteration) {
    if (!is_in_loop(e->plan, value))
        return value;
    vec_each (carried, e->plan->carried)
        if (carried.phi == value)
            return emit_induction(e, BUILD(e, Load2, carried.type, e->slots[carried_index].scalar),
                                  scalar_of(e, carried.step), iteration);
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, emit_again(e, LLVMGetOperand(value, i), iteration));
    LLVMInsertIntoBuilder(e->builder, copy);
    return copy;
}

static bool goes_with(Carried carried, Carried leader) {
    return carried.kind == CARRIED_CHOICE && carried.is_dated == leader.is_dated &&
           (leader.is_dated ? carried.chooser == leader.chooser : carried.phi == leader.phi);
}

/* `lane` is null if all have sources, and `best_key` if there is no key. */
static void keep_winner(Emitter *e, Carried leader, LLVMValueRef iteration, LLVMValueRef lane,
                        LLVMValueRef best_key) {
    vec_each (carried, e->plan->carried) {
        if (!goes_with(carried, leader))
            continue;
        e->lane_arrays_in_use = 0;
        LLVMValueRef value = best_key;
        if (carried.source)
            value = emit_again(e, carried.source, iteration);
        else if (!best_key || carried_index != leader.ranking.key || type_is_float(carried.type))
            value = load_lane(e, spill_parts(e, carried.type, load_parts(e, carried_index)),
                              carried.type, lane);
        LLVMBuildStore(e->builder, value, e->slots[carried_index].scalar);
    }
}

/* If `is_in_doubt`, goes through the leg for the iteration whose candidate is `wanted`. */
static void search_again(Emitter *e, Carried key, LLVMValueRef is_in_doubt, LLVMValueRef wanted) {
    LLVMBasicBlockRef successor = e->successor, doubt = emit_block(e, "weft.tie");
    LLVMBasicBlockRef found = emit_block(e, "weft.found"), end = emit_block(e, "weft.settled");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, is_in_doubt, doubt, end), RARELY);
    LLVMPositionBuilderAtEnd(e->builder, doubt);
    e->successor = found;
    Counter loop = open_counter(e, const_count(e, 0), "weft.again");
    LLVMValueRef next = BUILD(e, Add, loop.index, const_count(e, 1));
    LLVMValueRef iteration = key.ranking.prefers_first ? BUILD(e, Add, e->leg.first, loop.index)
                                                       : BUILD(e, Sub, e->leg.end, next);
    LLVMValueRef misses = BUILD(e, FCmp, LLVMRealUNE, emit_again(e, key.source, iteration), wanted);
    LLVMValueRef has_more =
        BUILD(e, ICmp, LLVMIntULT, next, BUILD(e, Sub, e->leg.end, e->leg.first));
    close_counter(e, &loop, next, BUILD(e, And, misses, has_more), NULL);
    Report *report = report_on_own_loop(e, loop.header);
    if (report)
        report_origin(report, FROM_TIE);
    LLVMBuildCondBr(e->builder, misses, end, found);
    LLVMPositionBuilderAtEnd(e->builder, found);
    keep_winner(e, key, iteration, NULL, NULL);
    LLVMBuildBr(e->builder, end);
    LLVMPositionBuilderAtEnd(e->builder, end);
    e->successor = successor;
}

static LLVMValueRef emit_is_nan(Emitter *e, unsigned index) {
    LLVMValueRef value =
        BUILD(e, Load2, e->plan->carried.items[index].type, e->slots[index].scalar);
    return BUILD(e, FCmp, LLVMRealUNO, value, value);
}

static LLVMValueRef emit_has_bits(Emitter *e, unsigned index, double number) {
    LLVMTypeRef type = e->plan->carried.items[index].type;
    LLVMTypeRef bits = vector_type(e, int_type(e->plan, type_bits(e->plan, type)));
    LLVMValueRef *parts = load_parts(e, index);
    LLVMValueRef wanted = BUILD(e, BitCast, emit_splat(e, LLVMConstReal(type, number)), bits);
    for (unsigned part = 0; part < e->layout.parts; part++)
        parts[part] = BUILD(e, ICmp, LLVMIntEQ, BUILD(e, BitCast, parts[part], bits), wanted);
    return emit_is_any(e, parts);
}

/* With no dates, lanes may be left with both zeros. Unless a search can settle that, the candidates
 * are magnitudes, so that -0 can only be what the leg started with. */
static void settle_key_alone(Emitter *e, unsigned index) {
    Carried key = e->plan->carried.items[index];
    LLVMValueRef slot = e->slots[index].scalar;
    LLVMValueRef best = emit_element(e, emit_best(e, key.ranking, load_parts(e, index)), 0);
    if (!type_is_float(key.type)) {
        LLVMBuildStore(e->builder, best, slot);
        return;
    }
    LLVMValueRef zero = LLVMConstNull(key.type), kept = best;
    LLVMValueRef is_in_doubt =
        BUILD(e, And, BUILD(e, FCmp, LLVMRealOEQ, best, zero),
              BUILD(e, And, emit_has_bits(e, index, 0), emit_has_bits(e, index, -0.0)));
    if (!key.ranking.can_search && !key.ranking.prefers_first)
        kept = BUILD(e, Select, is_in_doubt, zero, best);
    if (key.ranking.nan == NAN_IGNORED) {
        LLVMValueRef is_worst = BUILD(e, FCmp, LLVMRealOEQ, best, worst_key(e->plan, key.ranking));
        kept = BUILD(e, Select, is_worst, BUILD(e, Load2, key.type, slot), best);
        is_in_doubt = BUILD(e, Or, is_in_doubt, BUILD(e, And, is_worst, emit_is_nan(e, index)));
    }
    LLVMBuildStore(e->builder, kept, slot);
    if (key.ranking.can_search)
        search_again(e, key, is_in_doubt, best);
}

/* Negating the dates makes the earliest the greatest, and leaves 0 for no choice. */
static void settle_dates(Emitter *e, Carried leader) {
    Ranking ranking = leader.ranking;
    LLVMValueRef *dates = load_parts(e, leader.chooser), best_key = NULL;
    LLVMValueRef *leaders = ranking.beats ? emit_leaders(e, ranking, dates, &best_key) : NULL;
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef date = ranking.prefers_first ? BUILD(e, Neg, dates[part]) : dates[part];
        dates[part] =
            leaders ? BUILD(e, Select, leaders[part], date, LLVMConstNull(LLVMTypeOf(date))) : date;
    }
    LLVMValueRef best = emit_best(e, (Ranking){.beats = LLVMIntUGT}, dates);
    LLVMValueRef date = emit_element(e, best, 0);
    LLVMBasicBlockRef chosen = emit_block(e, "weft.chosen"), end = emit_block(e, "weft.settled");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, BUILD(e, IsNotNull, date), chosen, end),
                      MOSTLY);

    LLVMPositionBuilderAtEnd(e->builder, chosen);
    for (unsigned part = 0; part < e->layout.parts; part++)
        dates[part] = BUILD(e, ICmp, LLVMIntEQ, dates[part], best);
    LLVMValueRef bits = emit_bits_of_parts(e, dates);
    LLVMValueRef lane = ranking.prefers_first ? emit_first_set(e, bits) : emit_last_set(e, bits);
    date = ranking.prefers_first ? BUILD(e, Neg, date) : date;
    keep_winner(e, leader, e->leg.first ? emit_iteration(e, date, lane) : NULL, lane, best_key);
    LLVMBuildBr(e->builder, end);
    LLVMPositionBuilderAtEnd(e->builder, end);
    if (ranking.nan == NAN_IGNORED && ranking.can_search)
        search_again(e, e->plan->carried.items[ranking.key], emit_is_nan(e, ranking.key),
                     worst_key(e->plan, ranking));
}

void settle_choices(Emitter *e) {
    bool *is_settled = NEW_ARRAY(e->plan->arena, bool, e->plan->carried.count);
    vec_each (carried, e->plan->carried) {
        if (carried.kind != CARRIED_CHOICE)
            continue;
        if (!carried.is_dated)
            settle_key_alone(e, carried_index);
        else if (!is_settled[carried.chooser])
            settle_dates(e, carried);
        is_settled[carried.chooser] |= carried.is_dated;
    }
}

/* The last lane that restarts hands its key to all, with no date. Only the lanes after it keep
 * what their own iteration has found. */
static void emit_forgetting(Emitter *e, const Inst *restart, const LLVMValueRef *restarts) {
    const Carried *key = &e->plan->carried.items[restart->detail];
    const Inst *fresh = operand(restart, 1);
    LLVMTypeRef word = int_type(e->plan, 32);
    LLVMValueRef last = emit_last_set(e, emit_bits_of_parts(e, restarts));
    LLVMValueRef left = emit_splat(e, load_lane(e, spill_lanes(e, fresh), fresh->type, last));
    last = emit_splat(e, BUILD(e, TruncOrBitCast, last, word));
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef own = part_of(e, fresh, part), lanes = lane_steps(e, word, part, 1);
        LLVMValueRef stays = BUILD(e, And, BUILD(e, ICmp, LLVMIntSGT, lanes, last),
                                   BUILD(e, FCmp, LLVMRealORD, own, own));
        stays = emit_under_mask(e, restart, part, stays);
        LLVMBuildStore(e->builder, BUILD(e, Select, stays, own, left),
                       e->slots[restart->detail].parts[part]);
        if (!key->is_dated)
            continue;
        LLVMValueRef now = part_of(e, operand(restart, 2), part);
        stays = BUILD(e, Or, stays, BUILD(e, ICmp, LLVMIntEQ, lanes, last));
        LLVMBuildStore(e->builder, BUILD(e, Select, stays, now, LLVMConstNull(LLVMTypeOf(now))),
                       e->slots[key->chooser].parts[part]);
    }
}

void emit_restart(Emitter *e, const Inst *restart) {
    LLVMValueRef *restarts = new_vectors(e);
    for (unsigned part = 0; part < e->layout.parts; part++)
        restarts[part] = emit_under_mask(e, restart, part, part_of(e, operand(restart, 0), part));
    LLVMBasicBlockRef rare = emit_block(e, "weft.restart"), end = emit_block(e, "weft.ranked");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, emit_is_any(e, restarts), rare, end), RARELY);
    LLVMPositionBuilderAtEnd(e->builder, rare);
    emit_forgetting(e, restart, restarts);
    LLVMBuildBr(e->builder, end);
    LLVMPositionBuilderAtEnd(e->builder, end);
}
