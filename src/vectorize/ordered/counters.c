#include "vectorize/ordered/counters.h"

enum { MAX_STEP = 1 << 12 };

static Counted hull(Counted a, Counted b) {
    if (a.phi != b.phi)
        return (Counted){0};
    a.least = a.least < b.least ? a.least : b.least;
    a.most = a.most > b.most ? a.most : b.most;
    return a;
}

static bool is_flag(LLVMValueRef value) {
    return LLVMIsAZExtInst(value) && type_is_bool(LLVMTypeOf(LLVMGetOperand(value, 0)));
}

static Counted from_phi(const Body *body, LLVMValueRef value, unsigned *budget) {
    if (is_header_phi(body->plan->loop, value))
        return (Counted){.phi = value};
    if (!node_of(body, value) || node_of(body, value)->is_inner || !spend(budget))
        return (Counted){0};
    ValueVec inputs = inputs_of(body, value);
    if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) {
        Counted all = from_phi(body, vec_pop(&inputs), budget);
        for (unsigned i = LLVMIsASelectInst(value) != NULL; i < inputs.count; i++)
            all = hull(all, from_phi(body, inputs.items[i], budget));
        return all;
    }
    bool is_sum = LLVMGetInstructionOpcode(value) == LLVMAdd;
    if (is_sum && (is_flag(inputs.items[0]) || is_flag(inputs.items[1]))) {
        Counted counted = from_phi(body, inputs.items[is_flag(inputs.items[0])], budget);
        counted.most++;
        return counted;
    }
    if (!is_sum && !LLVMIsAGetElementPtrInst(value))
        return (Counted){0};
    Evolution *evolution = body->plan->evolution;
    Scev *gap =
        scev_subtract(evolution, scev_of(evolution, value), scev_of(evolution, inputs.items[0]));
    if (!gap || scev_kind(gap) != SCEV_CONSTANT || scev_constant(gap) < -MAX_STEP ||
        scev_constant(gap) > MAX_STEP)
        return (Counted){0};
    Counted counted = from_phi(body, inputs.items[0], budget);
    counted.least += scev_constant(gap);
    counted.most += scev_constant(gap);
    return counted;
}

Counted as_counted(const Body *body, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!type_is_pointer(type) && type != int_type(body->plan, 32) &&
        type != int_type(body->plan, 64))
        return (Counted){0};
    unsigned budget = EXPRESSION_BUDGET;
    Counted counted = from_phi(body, value, &budget);
    Counted next = counted.phi
                       ? from_phi(body, value_at_latch(body->plan->loop, counted.phi), &budget)
                       : counted;
    counted.step = next.least < 0 ? next.least : next.most;
    bool goes_one_way = next.least >= 0 || next.most <= 0;
    return counted.phi && next.phi == counted.phi && goes_one_way && counted.step != 0
               ? counted
               : (Counted){0};
}

static bool add_limit(const Roles *roles, LLVMValueRef compare, bool stays, LimitVec *limits) {
    unsigned side = role_of(roles, LLVMGetOperand(compare, 0)) == ROLE_FIXED;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
    predicate = side ? swapped_predicate(predicate) : predicate;
    predicate = stays ? predicate : inverse_predicate(predicate);
    Limit limit = {as_counted(roles->body, LLVMGetOperand(compare, side)),
                   predicate == LLVMIntNE       ? LLVMIntNE
                   : is_signed_order(predicate) ? LLVMIntSLT
                                                : LLVMIntULT,
                   LLVMGetOperand(compare, !side)};
    if (limit.counter.step <= 0 || role_of(roles, limit.bound) != ROLE_FIXED ||
        (predicate != LLVMIntNE && !is_upper_bound(predicate)))
        return false;
    vec_push(roles->body->plan->arena, limits, limit);
    return true;
}

/* The second of two conditions that must both have the value `stays`; or null. */
static LLVMValueRef second_term(LLVMValueRef condition, bool stays) {
    if (LLVMGetInstructionOpcode(condition) == (stays ? LLVMAnd : LLVMOr))
        return LLVMGetOperand(condition, 1);
    LLVMValueRef settled =
        LLVMIsASelectInst(condition) ? LLVMGetOperand(condition, 1 + stays) : NULL;
    return LLVMIsAConstantInt(settled) && LLVMIsNull(settled) == stays
               ? LLVMGetOperand(condition, 2 - stays)
               : NULL;
}

bool find_limits(const Roles *roles, LLVMValueRef condition, bool stays, LimitVec *limits) {
    enum { MAX_LIMITS = 6 };
    if (!node_of(roles->body, condition) || limits->count == MAX_LIMITS)
        return false;
    if (LLVMIsAICmpInst(condition))
        return add_limit(roles, condition, stays, limits);
    LLVMValueRef second = second_term(condition, stays);
    if (!second)
        return false;
    bool is_first_limited = find_limits(roles, LLVMGetOperand(condition, 0), stays, limits);
    return find_limits(roles, second, stays, limits) && is_first_limited;
}
