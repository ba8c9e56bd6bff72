/* Give up on a vector loop whose inner loops keep too few lanes busy.
 *
 * Only the data can tell. So the loop keeps a balance of the cycles that it has saved over scalar
 * code, by the cost model's figures for one trip of each inner loop. If that turns negative, the
 * scalar loop takes the remaining iterations; and after a short loop, its next few runs too. */
#pragma once

#include "vectorize/emit/emitter.h"

enum { UNITS_A_CYCLE = 8 };
/* In divergent loops, where counting in each trip would cost too much. */
enum { SAMPLE_PERIOD = 1000 * UNITS_A_CYCLE };

typedef struct {
    int64_t scalar, vector; /* for one trip: in one lane, and in all */
} Rate;

struct Occupancy {
    Map rates; /* by a region's header */
    int64_t saved_outside, allowance;
    double worst_loss;                      /* with one lane busy, as a factor */
    LLVMValueRef balance, countdown, pause; /* stack slots, which last as long as the function */
};

/* The lanes of the trip after the latch; null for all of them, or if they are not at hand. */
const Inst *busy_lanes(const Region *region);

/* In the order in which they run. The first goes ahead of the stage, the next two at the end of an
 * inner loop's trip and of a vector, and the last after the stage. */
void emit_pause(Emitter *e, Occupancy *occupancy, LLVMValueRef trips, LLVMBasicBlockRef scalar);
void emit_tally(Emitter *e, const Region *region);
LLVMValueRef emit_is_worth_going_on(Emitter *e, LLVMValueRef done, LLVMValueRef trips);
void emit_giving_up(Emitter *e, LLVMValueRef progress, LLVMValueRef trips,
                    LLVMBasicBlockRef scalar);
