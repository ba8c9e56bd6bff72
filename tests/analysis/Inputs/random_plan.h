/* Random integer expressions in an inner loop, and an interpreter to hold the analyses to. */
#pragma once

#include "plan/builder.h"
#include "plan/flow.h"
#include "vectorize/analysis/cache.h"

#include <stdlib.h>

enum { LANES = 4, UNKNOWNS = 3, MAX_TRIPS = 6 };

typedef struct {
    Plan plan;
    Block *header, *latch;
    Region *loop;
    Inst *counter, *next, *bound;
    InstVec values;
    uint64_t seed;
    int64_t unknowns[UNKNOWNS][LANES]; /* only the last differs between lanes */
} Sample;

static uint64_t pick(Sample *s, uint64_t choices) {
    s->seed = s->seed * 6364136223846793005U + 1442695040888963407U;
    return (s->seed >> 33) % choices;
}

/* Small, or close to where some type wraps around. */
static int64_t pick_number(Sample *s) {
    static const uint64_t near[] = {0, 0, 0, 0, 0, 40, 255, INT32_MAX, UINT32_MAX, INT64_MAX};
    return (int64_t)(near[pick(s, COUNT_OF(near))] + pick(s, 17) - 8);
}

static Inst *pick_value(Sample *s, LLVMTypeRef type) {
    for (unsigned tries = 0; tries < 8; tries++) {
        Inst *value = s->values.items[pick(s, s->values.count)];
        if (value->type == type)
            return value;
    }
    return plan_int(&s->plan, type, pick_number(s));
}

static Inst *build_random_compare(Sample *s, Builder *b, Inst *left) {
    Inst *right =
        pick(s, 2) ? pick_value(s, left->type) : plan_int(&s->plan, left->type, pick_number(s));
    return build_icmp(b, LLVMIntEQ + pick(s, 10), left, right);
}

static Inst *build_random_value(Sample *s, Builder *b) {
    static const char *const extremes[] = {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"};
    static const Op exact[] = {OP_ADD, OP_ADD, OP_SUB, OP_MUL},
                    lossy[] = {OP_LSHR, OP_ASHR, OP_SHL};
    Plan *plan = &s->plan;
    Inst *left = s->values.items[pick(s, s->values.count)];
    Inst *right =
        pick(s, 2) ? pick_value(s, left->type) : plan_int(plan, left->type, pick_number(s));
    bool is_wide = left->type == int_type(plan, 64);
    switch (pick(s, 9)) {
    case 0:
        return build_intrinsic(b, extremes[pick(s, 4)], left, right, NULL);
    case 1:
        return build_select(b, build_random_compare(s, b, left), left, right);
    case 2:
        return build_binary_int(b, lossy[pick(s, 3)], left, 1 + (int64_t)pick(s, 2));
    case 3:
        return pick(s, 2) ? build_binary_int(b, OP_AND, left, 255)
                          : build_binary_int(b, pick(s, 2) ? OP_UREM : OP_SREM, left, 50);
    case 4:
    case 5:
        return build_cast(b,
                          is_wide      ? OP_TRUNC
                          : pick(s, 2) ? OP_SEXT
                                       : OP_ZEXT,
                          left, int_type(plan, is_wide ? 32 : 64));
    default: {
        Inst *result = build_inst(b, exact[pick(s, 4)], left->type, left, right, NULL);
        result->flags = (unsigned)pick(s, 3); /* none, or one kind of no wrapping */
        return result;
    }
    }
}

/* entry -> header <-> latch, and header -> exit. The caller makes the header's branch. */
static Builder start_sample(Sample *s, LLVMContextRef context, uint64_t seed, unsigned bits) {
    *s = (Sample){{.arena = arena_new(), .context = context}, .seed = seed};
    Plan *plan = &s->plan;
    plan->layout = LLVMCreateTargetData("e-p:64:64");
    plan->entry = block_new(plan, NULL);
    plan->exit = block_new(plan, NULL);
    s->header = block_new(plan, NULL);
    s->latch = block_new(plan, NULL);
    Builder b = builder_at_end(plan, plan->entry);
    for (unsigned i = 0; i < UNKNOWNS; i++) {
        bool is_varying = i == UNKNOWNS - 1;
        vec_push(plan->arena, &s->values,
                 build_read(&b, plan_new_variable(plan, int_type(plan, bits), is_varying)));
        for (unsigned lane = 0; lane < LANES; lane++)
            s->unknowns[i][lane] = lane == 0 || is_varying ? pick_number(s) : s->unknowns[i][0];
    }
    s->bound = s->values.items[1];
    s->counter = build_phi(plan, s->header, int_type(plan, bits));
    b = builder_at_end(plan, s->header);
    s->next = build_binary_int(&b, OP_ADD, s->counter, pick(s, 2) ? 1 : -1);
    vec_push(plan->arena, &s->counter->operands, s->values.items[0]);
    vec_push(plan->arena, &s->counter->operands, s->next);
    block_jump(plan, plan->entry, s->header);
    return b;
}

static void finish_sample(Sample *s, Inst *stays) {
    block_branch(&s->plan, s->header, stays, s->latch, s->plan.exit);
    block_jump(&s->plan, s->latch, s->header);
    plan_analyze_flow(&s->plan);
    s->plan.fresh = PLAN_FLOW;
    plan_require(&s->plan, PLAN_SHAPES);
    s->loop = s->header->region;
}

/* Its loop runs MAX_TRIPS times at most. */
static void make_sample(Sample *s, LLVMContextRef context, uint64_t seed) {
    Builder b = start_sample(s, context, seed, seed % 2 ? 32 : 64);
    Plan *plan = &s->plan;
    LLVMTypeRef type = s->counter->type;
    int64_t step = is_constant_equal(operand(s->next, 1), 1) ? 1 : -1;
    for (unsigned lane = 0, trips = 1 + pick(s, MAX_TRIPS); lane < LANES; lane++)
        s->unknowns[1][lane] = (int64_t)((uint64_t)s->unknowns[0][0] + (uint64_t)(step * trips));
    Builder ahead = builder_at_end(plan, plan->entry);
    vec_push(plan->arena, &s->values, s->counter);
    vec_push(plan->arena, &s->values,
             build_inst(&ahead, OP_INDUCTION, type, plan_int(plan, type, pick_number(s)),
                        plan_int(plan, type, pick(s, 2) ? 1 : -2), NULL));
    for (unsigned i = 0; i < 12; i++)
        vec_push(plan->arena, &s->values, build_random_value(s, &b));
    for (unsigned i = 0, count = s->values.count; i < 4; i++)
        vec_push(plan->arena, &s->values,
                 build_random_compare(s, &b, s->values.items[pick(s, count)]));
    finish_sample(s, build_icmp(&b, LLVMIntNE, s->next, s->bound));
}

static void free_sample(Sample *s) {
    LLVMDisposeTargetData(s->plan.layout);
    arena_free(s->plan.arena);
}

/* Where a value is looked at, and whether a flag has been broken on the way to it. */
typedef struct {
    const Sample *sample;
    unsigned lane, trip;
    bool is_poison;
} Point;

static int64_t wrapped(__int128 number, unsigned bits) {
    return (int64_t)((uint64_t)number << (64 - bits)) >> (64 - bits);
}

static uint64_t as_unsigned(int64_t number, unsigned bits) {
    return (uint64_t)number << (64 - bits) >> (64 - bits);
}

static bool holds(LLVMIntPredicate predicate, int64_t a, int64_t b) {
    int order = predicate >= LLVMIntSGT ? (a > b) - (a < b)
                                        : ((uint64_t)a > (uint64_t)b) - ((uint64_t)a < (uint64_t)b);
    bool outcomes[] = {order == 0, order != 0, order > 0, order >= 0, order < 0, order <= 0};
    return outcomes[predicate - LLVMIntEQ - (predicate >= LLVMIntSGT ? 4 : 0)];
}

static __int128 combine(Op op, __int128 a, __int128 b) {
    return op == OP_ADD   ? a + b
           : op == OP_SUB ? a - b
                          : (__int128)((unsigned __int128)a * (unsigned __int128)b);
}

static int64_t arithmetic(Point *at, const Inst *inst, int64_t a, int64_t b, unsigned bits) {
    __int128 exact = combine(inst->op, a, b);
    __int128 natural = combine(inst->op, as_unsigned(a, bits), as_unsigned(b, bits));
    at->is_poison |= inst->flags & NO_SIGNED_WRAP && exact != wrapped(exact, bits);
    at->is_poison |=
        inst->flags & NO_UNSIGNED_WRAP && natural != as_unsigned((int64_t)natural, bits);
    return (int64_t)exact;
}

static int64_t value_at(Point *at, const Inst *inst);

static int64_t compute(Point *at, const Inst *inst, unsigned bits) {
    int64_t constant;
    if (is_constant(inst, &constant))
        return constant;
    if (inst->op == OP_PHI)
        return (int64_t)(value_at(at, value_on_entry(inst)) +
                         (__int128)at->trip * value_at(at, operand(value_from_latch(inst), 1)));
    if (inst->op == OP_FIRST_LANE)
        return value_at(&(Point){at->sample, 0, at->trip, false}, operand(inst, 0));
    int64_t of[3] = {0};
    vec_each (value, inst->operands)
        of[value_index] = value_at(at, value);
    switch (inst->op) {
    case OP_READ:
        return at->sample->unknowns[inst->detail][at->lane];
    case OP_INDUCTION:
        return (int64_t)(of[0] + (__int128)at->lane * of[1]);
    case OP_LANE_COUNT:
        return LANES;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        return arithmetic(at, inst, of[0], of[1], bits);
    case OP_AND:
        return of[0] & of[1];
    case OP_OR:
        return of[0] | of[1];
    case OP_XOR:
        return of[0] ^ of[1];
    case OP_SHL:
        return (int64_t)((uint64_t)of[0] << of[1]);
    case OP_ASHR:
        return of[0] >> of[1];
    case OP_LSHR:
        return (int64_t)(as_unsigned(of[0], bits) >> of[1]);
    case OP_SREM:
        return of[0] % (of[1] ?: 1);
    case OP_UREM:
        return (int64_t)(as_unsigned(of[0], bits) % (as_unsigned(of[1], bits) ?: 1));
    case OP_ZEXT:
        return (int64_t)as_unsigned(of[0], LLVMGetIntTypeWidth(operand(inst, 0)->type));
    case OP_ICMP:
        return holds((LLVMIntPredicate)inst->detail, of[0], of[1]);
    case OP_SELECT:
        return of[0] ? of[1] : of[2];
    case OP_INTRINSIC: {
        bool is_signed = is_intrinsic(inst, "llvm.smin") || is_intrinsic(inst, "llvm.smax");
        bool is_min = is_intrinsic(inst, "llvm.smin") || is_intrinsic(inst, "llvm.umin");
        return of[holds(is_signed ? LLVMIntSLT : LLVMIntULT, of[0], of[1]) != is_min];
    }
    case OP_SEXT:
    case OP_TRUNC:
    case OP_FREEZE:
        return of[0];
    default:
        abort();
    }
}

/* Sign-extended. */
static int64_t value_at(Point *at, const Inst *inst) {
    unsigned bits = LLVMGetIntTypeWidth(inst->type);
    return wrapped(compute(at, inst, bits), bits);
}

static unsigned trips_taken(const Sample *s, unsigned most) {
    unsigned trip = 0;
    while (trip < most && value_at(&(Point){s, 0, trip, false}, s->header->condition))
        trip++;
    return trip + 1;
}
