#include "vectorize/analysis/trips.h"

#include "bridge/ir.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/cache.h"

IrLoop *source_loop_of(const Plan *plan, const Block *header) {
    IrLoop *loop = header->origin ? ir_loop_of_block(plan->analyses, header->origin) : NULL;
    return loop && loop != plan->loop && ir_loop_header(loop) == header->origin ? loop : NULL;
}

Scev *evolution_of_value(const Plan *plan, const Inst *value) {
    if (value->op == OP_INVARIANT)
        return value->scev;
    bool is_llvms = value->op == OP_INPUT || (value->is_original && value->op != OP_ESCAPE);
    return is_llvms ? scev_of(plan->evolution, value->origin) : NULL;
}

bool starts_short_of_bound(const Plan *plan, const CountedExit *exit) {
    IrLoop *loop = source_loop_of(plan, exit->counter->block);
    Scev *from = evolution_of_value(plan, value_on_entry(exit->counter));
    Scev *to = evolution_of_value(plan, exit->bound);
    if (!loop || !from || !to)
        return false;
    /* The product has the narrower of the two types. */
    from = scev_multiply(plan->evolution, from,
                         scev_of(plan->evolution, LLVMConstInt(exit->bound->type, 1, false)));
    return scev_holds_on_entry(plan->evolution, loop, exit->step > 0 ? LLVMIntSLT : LLVMIntSGT,
                               from, to);
}

/* The plan leaves out the exits that end the program, so this asks the source. */
static bool has_one_exit(IrLoop *loop) {
    unsigned exits = 0;
    each_loop_block (block, loop) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(terminator); j++)
            exits += !ir_loop_contains(loop, LLVMGetSuccessor(terminator, j));
    }
    return exits == 1;
}

static void find_counter(const Region *loop, CountedExit *exit) {
    Inst *tested = exit->tested->op == OP_TRUNC ? operand(exit->tested, 0) : exit->tested;
    exit->tests_next = tested->op == OP_ADD;
    Inst *phi = exit->tests_next ? operand(tested, 0) : tested;
    if (phi->op == OP_PHI && phi->block == loop->header &&
        (!exit->tests_next || tested == value_from_latch(phi)))
        exit->counter = phi;
}

static bool is_inclusive(LLVMIntPredicate predicate) {
    return predicate == LLVMIntSLE || predicate == LLVMIntULE || predicate == LLVMIntSGE ||
           predicate == LLVMIntUGE;
}

static bool approaches_bound(const CountedExit *exit) {
    if (exit->stays == LLVMIntEQ || exit->stays == LLVMIntNE)
        return exit->stays == LLVMIntNE;
    return is_upper_bound(exit->stays) == (exit->step > 0);
}

static bool is_counted_exit(Plan *plan, const Region *loop, const Block *test, CountedExit *exit) {
    const Inst *compare = test->condition;
    while (compare && compare->op == OP_FREEZE)
        compare = operand(compare, 0);
    if (!compare || compare->op != OP_ICMP || test->region != loop ||
        region_contains(loop, test->successors[0]) == region_contains(loop, test->successors[1]))
        return false;
    unsigned moving = is_fixed_in(loop, operand(compare, 0));
    LLVMIntPredicate stays = region_contains(loop, test->successors[0])
                                 ? (LLVMIntPredicate)compare->detail
                                 : inverse_predicate(compare->detail);
    *exit = (CountedExit){.test = test,
                          .tested = operand(compare, moving),
                          .bound = operand(compare, !moving),
                          .stays = moving ? swapped_predicate(stays) : stays};
    find_counter(loop, exit);
    return is_fixed_in(loop, exit->bound) && type_is_integer(exit->bound->type) &&
           type_bits(plan, (exit->counter ?: exit->bound)->type) <= 64 &&
           find_step(plan, loop, exit->tested, &exit->step) &&
           (exit->step == 1 || exit->step == -1) && approaches_bound(exit);
}

const Trips *trips_of(Plan *plan, const Region *loop) {
    Trips *trips = map_get(&answers_of(plan)->trips, loop);
    if (trips)
        return trips;
    trips = NEW(plan->arena, Trips);
    CountedExit exit;
    for (const Block *test = loop->latch; region_contains(loop, test); test = test->dominator)
        if (is_counted_exit(plan, loop, test, &exit))
            vec_push(plan->arena, &trips->exits, exit);
    IrLoop *source = source_loop_of(plan, loop->header);
    if (source && has_one_exit(source) && loop->exits.count == 1 && trips->exits.count == 1)
        trips->exact = trips->exits.items;
    trips->most_back_edges =
        source ? back_edges_of_loop(plan->evolution, source).limit : UINT64_MAX;
    map_put(plan->arena, &answers_of(plan)->trips, loop, trips);
    return trips;
}

Inst *build_back_edges_left(Builder *b, const CountedExit *exit, Inst *tested) {
    Inst *distance = exit->step > 0 ? build_binary(b, OP_SUB, exit->bound, tested)
                                    : build_binary(b, OP_SUB, tested, exit->bound);
    if (exit->stays == LLVMIntNE)
        return distance;
    if (is_inclusive(exit->stays)) {
        /* Nothing gets past its type's last value. */
        Inst *past = build_binary_int(b, OP_ADD, exit->bound, exit->step);
        distance = build_select(b, build_icmp(b, exit->stays, past, exit->bound),
                                plan_int(b->plan, distance->type, -1),
                                build_binary_int(b, OP_ADD, distance, 1));
    }
    return build_select(b, build_icmp(b, exit->stays, tested, exit->bound), distance,
                        plan_int(b->plan, distance->type, 0));
}

Inst *trips_so_far(Plan *plan, Map *counters, Region *loop) {
    Inst *counter = map_get(counters, loop);
    if (counter)
        return counter;
    counter = build_phi(plan, loop->header, offset_type(plan));
    counter->shape.kind = SHAPE_UNIFORM;
    Builder b = builder_at_end(plan, loop->latch);
    Inst *next = build_binary_int(&b, OP_ADD, counter, 1);
    vec_each (from, loop->header->predecessors)
        vec_push(plan->arena, &counter->operands,
                 from == loop->latch ? next : plan_int(plan, counter->type, 0));
    map_put(plan->arena, counters, loop, counter);
    return counter;
}
