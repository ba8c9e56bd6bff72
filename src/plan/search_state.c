/* Simplify what a search carries. Only vectors in which no lane leaves count towards it.
 *
 *     count = select m, count + 1, count     =>    count-lanes m
 *     found = select leaves, i, found        =>    nothing: it stays as it is
 *
 * The second is what becomes of a `return` from a scope with a variable of its own. */
#include "plan/importer.h"

#include "plan/cleanup.h"
#include "plan/match.h"
#include "search/search.h"

static bool is_negation_of(const Inst *a, const Inst *b) {
    return as_logic(a).kind == NEGATION && as_logic(a).first == b;
}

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

void simplify_search_state(Plan *plan, Search *search, InstVec exits) {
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
        Builder b = builder_before(plan, carry);
        Inst *lanes = build_counted_lanes(&b, carry);
        if (lanes) {
            build_inst(&b, OP_COUNT_LANES, NULL, lanes, NULL, NULL)->detail = carry->detail;
            settle(plan, carry);
        }
    }
}
