#include "vectorize/emit/occupancy.h"

#include "plan/flow.h"
#include "vectorize/pass/pass.h"

enum {
    TRIAL_SHARE = 8,   /* the loop is tried for one in so many iterations, over its worst loss */
    PAUSE_FACTOR = 16, /* scalar iterations for each vector one that ended in a loss */
};
const Inst *busy_lanes(const Region *region) {
    Inst *mask = region->header->mask ? inst_current(region->header->mask) : NULL;
    if (mask && mask->op == OP_PHI && mask->block == region->header)
        mask = value_from_latch(mask);
    return mask && mask->block && is_varying(mask) && dominates(mask->block, region->latch) ? mask
                                                                                            : NULL;
}

static LLVMValueRef count(const Emitter *e, int64_t value) {
    return const_int(int_type(e->plan, 64), value);
}

static LLVMValueRef emit_read(Emitter *e, LLVMValueRef slot) {
    return BUILD(e, Load2, int_type(e->plan, 64), slot);
}

static LLVMValueRef emit_increase(Emitter *e, LLVMValueRef slot, LLVMValueRef amount) {
    LLVMValueRef sum = BUILD(e, Add, emit_read(e, slot), amount);
    LLVMBuildStore(e->builder, sum, slot);
    return sum;
}

static LLVMValueRef emit_is_negative(Emitter *e, LLVMValueRef value) {
    return BUILD(e, ICmp, LLVMIntSLT, value, count(e, 0));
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
    LLVMValueRef bits = emit_mask_bits(e, mask);
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef busy = BUILD(e, IntCast2, emit_intrinsic(e, "llvm.ctpop", &type, 1, &bits, 1),
                              int_type(e->plan, 64), false);
    LLVMValueRef scalar = BUILD(e, Mul, busy, count(e, trips * rate->scalar));
    emit_increase(e, e->occupancy->balance, BUILD(e, Sub, scalar, count(e, trips * rate->vector)));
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
    LLVMValueRef balance =
        emit_increase(e, e->occupancy->balance, count(e, e->occupancy->saved_outside));
    LLVMValueRef trial =
        BUILD(e, UDiv, trips, count(e, (int64_t)(TRIAL_SHARE * e->occupancy->worst_loss)));
    return BUILD(e, Or, BUILD(e, Not, emit_is_negative(e, balance)),
                 BUILD(e, ICmp, LLVMIntULT, done, trial));
}

/* The pause counts up to 0, by the iterations that have run as scalars. */
void emit_giving_up(Emitter *e, LLVMValueRef progress, LLVMValueRef trips,
                    LLVMBasicBlockRef scalar) {
    LLVMBuilderRef builder = e->builder;
    Occupancy *occupancy = e->occupancy;
    LLVMBasicBlockRef usual =
        emit_rarely(e, emit_is_negative(e, emit_read(e, occupancy->balance)), "weft.idle");
    LLVMValueRef done = emit_read(e, progress);
    LLVMValueRef owed = BUILD(e, Mul, done, count(e, PAUSE_FACTOR + 1));
    LLVMBuildStore(builder, BUILD(e, Sub, trips, owed), occupancy->pause);
    LLVMBuildStore(builder, count(e, occupancy->allowance), occupancy->balance);
    LLVMBuildCondBr(builder, BUILD(e, ICmp, LLVMIntULT, done, trips), scalar, usual);
    LLVMPositionBuilderAtEnd(builder, usual);
    e->occupancy = NULL;
}
