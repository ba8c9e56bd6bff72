/* Simplify what a search carries. Only vectors in which no lane leaves count towards it.
 *
 *     count = select m, count + 1, count     =>    count-lanes m
 *     last = select m, i, last               =>    last-lane m
 *     found = select leaves, i, found        =>    nothing: it stays as it is
 *
 * The third is what becomes of a `return` from a scope with a variable of its own. Likewise, a
 * `found` that the exits test is taken to stay as it is, and a lane that would set it leaves. */
#include "plan/importer.h"

#include "plan/cleanup.h"
#include "plan/match.h"
#include "search/replay.h"
#include "search/search.h"

static Inst *value_if_staying(Inst *value, InstVec exits) {
    for (unsigned i = 0; value->op == OP_SELECT && i < exits.count; i++) {
        Inst *test = operand(value, 0), *leaves = inst_current(exits.items[i]);
        if (test == leaves)
            return value_if_staying(operand(value, 2), exits);
        if (is_negation_of(test, leaves) || is_negation_of(leaves, test))
            return value_if_staying(operand(value, 1), exits);
    }
    return value;
}

static bool is_start_of(const Inst *carry, const Inst *value) {
    return value->op == OP_CARRIED && value->detail == carry->detail;
}

/* What is added to the carried value, if `sum` is that and has no other use; or null. */
static Inst *term_of(const Inst *carry, const Inst *sum, const InstVec *users, unsigned uses) {
    for (unsigned i = 0; sum->op == OP_ADD && users[sum->id].count == 1 && i < 2; i++)
        if (is_start_of(carry, operand(sum, i)) && users[operand(sum, i)->id].count == uses)
            return operand(sum, !i);
    return NULL;
}

/* The lanes that add one, if that is all that happens to the value; or null. */
static Inst *build_counted_lanes(Builder *b, const Inst *carry) {
    const InstVec *users = plan_find_users(b->plan->arena, b->plan);
    Inst *next = operand(carry, 0), *term = term_of(carry, next, users, 1);
    if (term)
        return term->op == OP_ZEXT && type_is_bool(operand(term, 0)->type) ? operand(term, 0)
                                                                           : NULL;
    for (unsigned arm = 1; next->op == OP_SELECT && users[next->id].count == 1 && arm <= 2; arm++) {
        term = term_of(carry, operand(next, arm), users, 2);
        if (term && is_constant_equal(term, 1) && is_start_of(carry, operand(next, 3 - arm)))
            return arm == 1 ? operand(next, 0) : build_not(b, operand(next, 0));
    }
    return NULL;
}

static void settle(Plan *plan, Inst *carry) {
    plan->carried.items[carry->detail].kind = CARRIED_SCALAR;
    inst_remove(carry);
    plan_remove_dead_code(plan);
}

/* Whether the rest of the plan does without the value. */
static bool feeds_only_itself(Plan *plan, Inst *carry) {
    Inst *start = operand(carry, 0);
    return is_start_of(carry, start) && plan_find_users(plan->arena, plan)[start->id].count == 1;
}

static bool depends_on(const Inst *value, const Inst *carry, unsigned *budget) {
    if (is_start_of(carry, value) || !spend(budget))
        return true;
    for (unsigned i = 0; i < value->operands.count; i++)
        if (depends_on(operand(value, i), carry, budget))
            return true;
    return false;
}

static bool leave_where_it_is_set(Plan *plan, Inst *carry) {
    Inst *leave = plan->exit->first, *next = operand(carry, 0);
    while (leave->op != OP_LEAVE)
        leave = leave->next;
    if (next->op != OP_SELECT || !depends_on(leave, carry, &(unsigned){EXPRESSION_BUDGET}))
        return false;
    for (unsigned kept = 1; kept <= 2; kept++) {
        if (!is_start_of(carry, operand(next, kept)) ||
            depends_on(operand(next, 3 - kept), carry, &(unsigned){EXPRESSION_BUDGET}))
            continue;
        Builder b = builder_before(plan, leave);
        Inst *sets = kept == 2 ? operand(next, 0) : build_not(&b, operand(next, 0));
        sets = build_inst(&b, OP_FREEZE, sets->type, sets, NULL, NULL);
        leave->operands.items[0] = build_binary(&b, OP_OR, sets, operand(leave, 0));
        inst_replace(next, operand(next, kept));
        return true;
    }
    return false;
}

/* The source's name for what a select or a phi takes in; or null. */
static LLVMValueRef source_of(const Importer *importer, LLVMValueRef choice, const Inst *taken) {
    for (int i = 0; is_in_loop(importer->plan, choice) && i < LLVMGetNumOperands(choice); i++) {
        Inst *inst = map_get(&importer->values, LLVMGetOperand(choice, i));
        if (inst && inst_current(inst) == taken)
            return LLVMGetOperand(choice, i);
    }
    return NULL;
}

static bool keep_last_lane(const Importer *importer, const Search *search, Inst *carry) {
    Plan *plan = importer->plan;
    const InstVec *users = plan_find_users(plan->arena, plan);
    Inst *next = operand(carry, 0);
    for (unsigned kept = 1; next->op == OP_SELECT && users[next->id].count == 1 && kept <= 2;
         kept++) {
        LLVMValueRef taken =
            source_of(importer, plan->carried.items[carry->detail].result, operand(next, 3 - kept));
        if (!is_start_of(carry, operand(next, kept)) || users[operand(next, kept)->id].count != 1 ||
            !taken || !follows_from_counters(search, taken))
            continue;
        Builder b = builder_before(plan, carry);
        Inst *lanes = kept == 2 ? operand(next, 0) : build_not(&b, operand(next, 0));
        b.origin = taken;
        build_inst(&b, OP_LAST_LANE, NULL, lanes, NULL, NULL)->detail = carry->detail;
        return true;
    }
    return false;
}

void simplify_search_state(const Importer *importer, Search *search, InstVec exits) {
    Plan *plan = importer->plan;
    each_inst (carry, plan->exit) {
        if (carry->op != OP_CARRY)
            continue;
        LLVMValueRef phi = plan->carried.items[carry->detail].phi;
        if (map_get(&search->counters, phi))
            continue;
        carry->operands.items[0] = value_if_staying(operand(carry, 0), exits);
        plan_remove_dead_code(plan);
        if (feeds_only_itself(plan, carry)) {
            search->changing_state--;
            settle(plan, carry);
            continue;
        }
        if (leave_where_it_is_set(plan, carry) || keep_last_lane(importer, search, carry)) {
            settle(plan, carry);
            continue;
        }
        Builder b = builder_before(plan, carry);
        Inst *lanes = build_counted_lanes(&b, carry);
        if (lanes) {
            build_inst(&b, OP_COUNT_LANES, NULL, lanes, NULL, NULL)->detail = carry->detail;
            settle(plan, carry);
        }
    }
}
