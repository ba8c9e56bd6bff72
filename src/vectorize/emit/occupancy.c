#include "vectorize/emit/occupancy.h"

#include "plan/flow.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/passes.h"

#include <math.h>

enum {
    UNITS_A_CYCLE = 8,
    SAMPLE_PERIOD =
        1000 * UNITS_A_CYCLE, /* in divergent loops, where counting in each trip costs */
    TRIAL_SHARE = 8,   /* the loop is tried for one in so many iterations, over its worst loss */
    PAUSE_FACTOR = 16, /* scalar iterations for each vector one that ended in a loss */
};
/* The balance starts with what so many trips could lose, so that a few unlucky ones do not count.
 */
enum { TRIPS_FORGIVEN = 32, SAMPLES_FORGIVEN = 4 };
static const double TOLERATED_LOSS = 1.2;

typedef struct {
    int64_t scalar, vector; /* for one trip: in one lane, and in all */
} Rate;

struct Occupancy {
    Map rates; /* by a region's header */
    int64_t saved_outside, allowance;
    double worst_loss;                      /* with one lane busy, as a factor */
    LLVMValueRef balance, countdown, pause; /* stack slots, which last as long as the function */
};

/* The lanes of the trip that follows the latch; null for all of them, or if they are not at hand.
 */
static const Inst *busy_lanes(const Region *region) {
    Inst *mask = region->header->mask ? inst_current(region->header->mask) : NULL;
    if (mask && mask->op == OP_PHI && mask->block == region->header)
        mask = value_from_latch(mask);
    return mask && mask->block && is_varying(mask) && dominates(mask->block, region->latch) ? mask
                                                                                            : NULL;
}

bool walks_ragged_rows(Plan *plan, const Region *region) {
    InstVec insts = is_divergent(region) ? region_memory_insts(plan, region) : (InstVec){0};
    vec_each (load, insts) {
        int64_t step;
        if (load->op == OP_LOAD && load->access.kind == ACCESS_INDEXED &&
            find_step(plan, region, operand(load, 1), &step) && step == 0 &&
            find_step(plan, region, operand(load, 0), &step) && step != 0)
            return true;
    }
    return false;
}

static int64_t in_units(double cycles) {
    return 1 + (int64_t)(cycles * UNITS_A_CYCLE);
}

Occupancy *plan_occupancy(const Verdict *verdict, const Stage *stage) {
    Plan *plan = stage->plan;
    Occupancy *occupancy = NEW(plan->arena, Occupancy);
    Map vector_cycles = {0};
    estimate_cycles(plan, verdict->target, stage->layout, &vector_cycles);
    bool trusts_misses = true; /* that the estimate charges for the ends of scalar loops */
    vec_each (region, plan->regions) {
        LLVMBasicBlockRef origin = region->header->origin;
        const LoopCycles *scalar = origin ? map_get(&verdict->inner_cycles, origin) : NULL;
        if (!scalar)
            continue;
        /* LLVM may vectorize that loop in the scalar copy. */
        const Rival *rival = verdict->rivals ? map_get(verdict->rivals, origin) : NULL;
        bool is_ragged = walks_ragged_rows(plan, region);
        double each = is_ragged ? scalar->overlapped_trip : scalar->trip;
        each /= rival ? fmax(1, rival->gain) : 1;
        trusts_misses &= !is_ragged && is_divergent(region);
        double all = ((const LoopCycles *)map_get(&vector_cycles, origin))->trip;
        Rate *rate = NEW(plan->arena, Rate);
        *rate = (Rate){in_units(each), in_units(all)};
        map_put(plan->arena, &occupancy->rates, region->header, rate);
        if (busy_lanes(region))
            occupancy->worst_loss = fmax(occupancy->worst_loss, all / fmax(each, 0.1));
        int64_t forgiven =
            is_divergent(region) ? SAMPLES_FORGIVEN * SAMPLE_PERIOD : TRIPS_FORGIVEN * rate->vector;
        occupancy->allowance = forgiven > occupancy->allowance ? forgiven : occupancy->allowance;
    }

    LLVMBasicBlockRef outermost = ir_loop_header(plan->loop);
    const LoopCycles *scalar = map_get(&verdict->inner_cycles, outermost);
    const LoopCycles *vector = map_get(&vector_cycles, outermost);
    double each = trusts_misses ? scalar->trip : scalar->overlapped_trip;
    occupancy->saved_outside = in_units(fmax(0, each * lanes_of(stage->layout) - vector->trip));
    return occupancy->worst_loss > TOLERATED_LOSS ? occupancy : NULL;
}

static LLVMValueRef count(const Emitter *e, int64_t value) {
    return const_int(int_type(e->plan, 64), value);
}

static LLVMValueRef emit_read(Emitter *e, LLVMValueRef slot) {
    return LLVMBuildLoad2(e->builder, int_type(e->plan, 64), slot, "");
}

static LLVMValueRef emit_increase(Emitter *e, LLVMValueRef slot, LLVMValueRef amount) {
    LLVMValueRef sum = LLVMBuildAdd(e->builder, emit_read(e, slot), amount, "");
    LLVMBuildStore(e->builder, sum, slot);
    return sum;
}

static LLVMValueRef emit_is_negative(Emitter *e, LLVMValueRef value) {
    return LLVMBuildICmp(e->builder, LLVMIntSLT, value, count(e, 0), "");
}

/* Goes on in a new block if `condition` holds, and returns the block for the other case. */
static LLVMBasicBlockRef emit_rarely(Emitter *e, LLVMValueRef condition, const char *name) {
    LLVMBasicBlockRef rare = emit_block(e, name), usual = emit_block(e, "weft.busy");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, condition, rare, usual), 0.001);
    LLVMPositionBuilderAtEnd(e->builder, rare);
    return usual;
}

void emit_pause(Emitter *e, Occupancy *occupancy, LLVMValueRef trips, LLVMBasicBlockRef scalar) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(e->plan->function);
    e->occupancy = occupancy;
    occupancy->balance = emit_variable(e, count(e, occupancy->allowance), entry);
    occupancy->countdown = emit_variable(e, count(e, SAMPLE_PERIOD), entry);
    occupancy->pause = emit_variable(e, count(e, 0), entry);
    LLVMBasicBlockRef usual =
        emit_rarely(e, emit_is_negative(e, emit_read(e, occupancy->pause)), "weft.paused");
    emit_increase(e, occupancy->pause, trips);
    LLVMBuildBr(e->builder, scalar);
    LLVMPositionBuilderAtEnd(e->builder, usual);
}

static void emit_saving(Emitter *e, const Rate *rate, const Inst *mask, int64_t trips) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef bits = emit_mask_bits(e, mask);
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef busy =
        LLVMBuildIntCast2(builder, emit_intrinsic(e, "llvm.ctpop", &type, 1, &bits, 1),
                          int_type(e->plan, 64), false, "");
    LLVMValueRef scalar = LLVMBuildMul(builder, busy, count(e, trips * rate->scalar), "");
    emit_increase(e, e->occupancy->balance,
                  LLVMBuildSub(builder, scalar, count(e, trips * rate->vector), ""));
}

void emit_tally(Emitter *e, const Region *region) {
    const Rate *rate = map_get(&e->occupancy->rates, region->header);
    if (!rate)
        return;
    if (!is_divergent(region)) {
        emit_saving(e, rate, busy_lanes(region), 1);
        return;
    }
    LLVMValueRef left = emit_increase(e, e->occupancy->countdown, count(e, -rate->vector));
    LLVMBasicBlockRef usual = emit_rarely(e, emit_is_negative(e, left), "weft.sample");
    LLVMBuildStore(e->builder, count(e, SAMPLE_PERIOD), e->occupancy->countdown);
    emit_saving(e, rate, busy_lanes(region), SAMPLE_PERIOD / rate->vector + 1);
    LLVMBuildBr(e->builder, usual);
    LLVMPositionBuilderAtEnd(e->builder, usual);
}

LLVMValueRef emit_is_worth_going_on(Emitter *e, LLVMValueRef done, LLVMValueRef trips) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef balance =
        emit_increase(e, e->occupancy->balance, count(e, e->occupancy->saved_outside));
    LLVMValueRef trial = LLVMBuildUDiv(
        builder, trips, count(e, (int64_t)(TRIAL_SHARE * e->occupancy->worst_loss)), "");
    return LLVMBuildOr(builder, LLVMBuildNot(builder, emit_is_negative(e, balance), ""),
                       LLVMBuildICmp(builder, LLVMIntULT, done, trial, ""), "");
}

/* The pause counts up to 0, by the iterations that have run as scalars. */
void emit_giving_up(Emitter *e, LLVMValueRef progress, LLVMValueRef trips,
                    LLVMBasicBlockRef scalar) {
    LLVMBuilderRef builder = e->builder;
    Occupancy *occupancy = e->occupancy;
    LLVMBasicBlockRef usual =
        emit_rarely(e, emit_is_negative(e, emit_read(e, occupancy->balance)), "weft.idle");
    LLVMValueRef done = emit_read(e, progress);
    LLVMValueRef owed = LLVMBuildMul(builder, done, count(e, PAUSE_FACTOR + 1), "");
    LLVMBuildStore(builder, LLVMBuildSub(builder, trips, owed, ""), occupancy->pause);
    LLVMBuildStore(builder, count(e, occupancy->allowance), occupancy->balance);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, done, trips, ""), scalar, usual);
    LLVMPositionBuilderAtEnd(builder, usual);
    e->occupancy = NULL;
}
