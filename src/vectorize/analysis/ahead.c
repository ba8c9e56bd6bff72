#include "vectorize/analysis/ahead.h"

#include "vectorize/analysis/counters.h"

/* A step times the trips stays well within 32 bits. */
enum { MAX_DEPTH = 24, MAX_STEP = 1 << 10, MAX_BACK_EDGES = 1 << 20 };

/* As it is in the first trip; null if that takes more than scalar arithmetic. */
static Inst *hoisted(Ahead *a, Inst *value, unsigned depth) {
    if (inst_dominates_block_end(value, a->b.block))
        return value;
    if (value->op == OP_PHI && a->loop && value->block == a->loop->header)
        return value_on_entry(value);
    Inst *copy = map_get(&a->copies, value);
    if (copy || depth == MAX_DEPTH || !op_is(value->op, PURE) || op_is(value->op, DIVIDES) ||
        is_varying(value))
        return copy;
    InstVec operands = {0};
    for (unsigned i = 0; i < value->operands.count; i++) {
        vec_push(a->b.plan->arena, &operands, hoisted(a, operand(value, i), depth + 1));
        if (!vec_last(operands))
            return NULL;
    }
    copy = build_copy(&a->b, value);
    copy->operands = operands;
    copy->is_original = false;
    copy->flags = 0;
    map_put(a->b.plan->arena, &a->copies, value, copy);
    return copy;
}

/* start + step * trips, compared with a fixed bound */
typedef struct {
    Inst *start, *bound;
    int64_t step;
    LLVMIntPredicate predicate;
} Approach;

static bool find_approach(Ahead *a, const Inst *compare, bool outcome, Approach *approach) {
    int64_t steps[2];
    for (unsigned i = 0; i < 2; i++)
        if (compare->op != OP_ICMP || !type_is_integer(operand(compare, i)->type) ||
            type_bits(a->b.plan, operand(compare, i)->type) < 32 ||
            !is_uniform(operand(compare, i)) ||
            !find_step(a->loop, operand(compare, i), &steps[i]) || steps[i] > MAX_STEP ||
            steps[i] < -MAX_STEP)
            return false;
    unsigned moving = steps[0] == 0;
    LLVMIntPredicate predicate = outcome ? compare->detail : inverse_predicate(compare->detail);
    *approach = (Approach){hoisted(a, operand(compare, moving), 0),
                           hoisted(a, operand(compare, !moving), 0), steps[moving],
                           moving ? swapped_predicate(predicate) : predicate};
    return steps[!moving] == 0 && approach->start && approach->bound;
}

/* One that is poison, since its code would not have run, must not hide another that is false. */
static void require(Ahead *a, Inst *condition) {
    if (!is_constant_equal(condition, 0) && !is_constant_equal(condition, -1))
        condition = build_inst(&a->b, OP_FREEZE, condition->type, condition, NULL, NULL);
    a->holds = build_mask_and(&a->b, a->holds, condition);
}

/* Returns the value in the last trip, and requires that it does not wrap on its way there. */
static Inst *build_end(Ahead *a, Approach moving) {
    Inst *distance = build_binary_int(
        &a->b, OP_MUL, build_resize(&a->b, a->back_edges, moving.start->type), moving.step);
    Inst *end = build_binary(&a->b, OP_ADD, moving.start, distance);
    LLVMIntPredicate rises = moving.predicate >= LLVMIntSGT ? LLVMIntSLE : LLVMIntULE;
    require(a, build_icmp(&a->b, moving.step < 0 ? swapped_predicate(rises) : rises, moving.start,
                          end));
    return end;
}

/* A counter that has passed its bound already seems far from it, which errs on the safe side. */
static bool bound_trips(Ahead *a, const Block *exit) {
    const Block *test = exit->predecessors.items[0];
    const Inst *compare = test->condition;
    while (compare && compare->op == OP_FREEZE)
        compare = operand(compare, 0);
    Approach counter;
    if (!compare || test->region != a->loop || !dominates(test, a->loop->latch) ||
        !find_approach(a, compare, test->successors[1] == exit, &counter) ||
        (counter.step != 1 && counter.step != -1))
        return false;
    LLVMIntPredicate stays =
        counter.step > 0 ? counter.predicate : swapped_predicate(counter.predicate);
    if (stays != LLVMIntNE && !is_upper_bound(stays))
        return false;
    Inst *distance = build_binary_int(
        &a->b, OP_MUL, build_binary(&a->b, OP_SUB, counter.bound, counter.start), counter.step);
    bool reaches_bound = stays == LLVMIntSLE || stays == LLVMIntULE;
    a->back_edges = build_binary_int(&a->b, OP_ADD, distance, reaches_bound);
    require(a, build_icmp(&a->b, LLVMIntULE, distance,
                          plan_int(a->b.plan, distance->type, MAX_BACK_EDGES)));
    if (reaches_bound)
        build_end(a, counter);
    return true;
}

bool start_ahead(Ahead *ahead, Plan *plan, Block *block, const Region *loop) {
    *ahead = (Ahead){builder_at_end(plan, block), loop, .holds = plan_bool(plan, true)};
    for (unsigned i = 0; loop && i < loop->exits.count; i++)
        if (bound_trips(ahead, loop->exits.items[i]))
            return true;
    return !loop;
}

/* An ordered compare has one outcome all the way if it does at both ends. */
static bool require_outcome(Ahead *a, Inst *condition, bool outcome, unsigned depth) {
    int64_t step;
    Approach moving;
    if (!a->loop || (find_step(a->loop, condition, &step) && step == 0)) {
        Inst *same = hoisted(a, condition, 0);
        if (same)
            require(a, outcome ? same : build_not(&a->b, same));
        return same;
    }
    if (depth == MAX_DEPTH)
        return false;
    if (condition->op == OP_XOR && is_constant_equal(operand(condition, 1), -1))
        return require_outcome(a, operand(condition, 0), !outcome, depth + 1);
    if (outcome && condition->op == OP_SELECT && is_constant_equal(operand(condition, 2), 0))
        return require_outcome(a, operand(condition, 0), true, depth + 1) &&
               require_outcome(a, operand(condition, 1), true, depth + 1);
    if (!find_approach(a, condition, outcome, &moving) || moving.predicate <= LLVMIntNE)
        return false;
    Inst *end = build_end(a, moving);
    Inst *nearest = is_upper_bound(moving.predicate) == (moving.step > 0) ? end : moving.start;
    require(a, build_icmp(&a->b, moving.predicate, nearest, moving.bound));
    return true;
}

bool require_ahead(Ahead *ahead, Inst *condition) {
    return require_outcome(ahead, condition, true, 0);
}
