#include "vectorize/analysis/counters.h"

#include "plan/builder.h"

enum { MAX_DEPTH = 8 };

static bool find_step_within(const Region *region, const Inst *value, int64_t *step,
                             unsigned depth) {
    *step = 0;
    if (!value->block || !region_contains(region, value->block))
        return true;
    if (value->op == OP_PHI) {
        const Inst *next = value->block == region->header ? value_from_latch(value) : value;
        return (next->op == OP_ADD || next->op == OP_PTRADD) && operand(next, 0) == value &&
               is_constant(operand(next, 1), step);
    }
    int64_t steps[2] = {0}, factor;
    for (unsigned i = 0; i < value->operands.count; i++)
        if (depth == MAX_DEPTH || i == COUNT_OF(steps) ||
            !find_step_within(region, operand(value, i), &steps[i], depth + 1))
            return false;
    switch (value->op) {
    case OP_ADD:
    case OP_PTRADD:
    case OP_FIRST_LANE:
    case OP_FREEZE:
    case OP_TRUNC:
        return !__builtin_add_overflow(steps[0], steps[1], step);
    case OP_SUB:
        return !__builtin_sub_overflow(steps[0], steps[1], step);
    case OP_MUL:
        if (is_constant(operand(value, 1), &factor))
            return !__builtin_mul_overflow(steps[0], factor, step);
        break;
    case OP_SHL:
        if (is_constant(operand(value, 1), &factor) && (uint64_t)factor < 63)
            return !__builtin_mul_overflow(steps[0], INT64_C(1) << factor, step);
        break;
    default:
        break;
    }
    return op_is(value->op, PURE) && value->op != OP_ESCAPE && steps[0] == 0 && steps[1] == 0;
}

bool find_step(const Region *region, const Inst *value, int64_t *step) {
    return find_step_within(region, value, step, 0);
}

const Block *find_bound_test(const Region *region, const Inst *next) {
    for (const Block *test = region->latch->dominator; region_contains(region, test);
         test = test->dominator) {
        const Inst *compare = test->condition;
        if (!compare || compare->op != OP_ICMP || operand(compare, 0) != next ||
            test->region != region ||
            region_contains(region, test->successors[1]) ==
                region_contains(region, test->successors[0]))
            continue;
        const Inst *bound = operand(compare, 1);
        if (!bound->block || !region_contains(region, bound->block))
            return test;
    }
    return NULL;
}

Inst *trips_so_far(Plan *plan, Map *counters, Region *region) {
    Inst *counter = map_get(counters, region);
    if (counter)
        return counter;
    counter = build_phi(plan, region->header, offset_type(plan));
    counter->shape.kind = SHAPE_UNIFORM;
    Builder b = builder_at_end(plan, region->latch);
    Inst *next = build_binary_int(&b, OP_ADD, counter, 1);
    vec_each (from, region->header->predecessors)
        vec_push(plan->arena, &counter->operands,
                 from == region->latch ? next : plan_int(plan, counter->type, 0));
    map_put(plan->arena, counters, region, counter);
    return counter;
}
