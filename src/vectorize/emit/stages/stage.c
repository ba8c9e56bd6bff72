/* Emit the loop of one stage. */
#include "vectorize/emit/stages/stage.h"

#include "vectorize/cost/carried.h"
#include "vectorize/emit/carried.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/occupancy.h"
#include "vectorize/emit/stages/chunks.h"
#include "vectorize/emit/storage.h"

static LLVMValueRef emit_has_work(Emitter *e, StageKind kind, LLVMValueRef done,
                                  LLVMValueRef trips) {
    LLVMValueRef lanes = const_int(LLVMTypeOf(trips), lanes_of(e->layout));
    if (kind == STAGE_WHOLE)
        return BUILD(e, ICmp, LLVMIntUGE, BUILD(e, Sub, trips, done), lanes);
    LLVMValueRef any_left = BUILD(e, ICmp, LLVMIntULT, done, trips);
    if (kind == STAGE_MASKED)
        return any_left;
    return BUILD(e, And, any_left, BUILD(e, ICmp, LLVMIntUGE, trips, lanes));
}

static bool has_writing_call(const Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (may_write_anywhere(inst))
                return true;
    return false;
}

static LLVMValueRef emit_leg(Emitter *e, const Stage *stage, Sweep *sweep) {
    e->leg = (Leg){.first = sweep->start};
    if (sweep->overlaps) {
        LLVMValueRef lanes = const_int(LLVMTypeOf(sweep->trips), lanes_of(e->layout));
        e->leg.latest = BUILD(e, Sub, sweep->trips, lanes);
        e->leg.first = emit_umin(e, sweep->start, e->leg.latest);
    }
    emit_carried_start(e);
    LLVMValueRef next =
        stage->compaction ? emit_chunks(e, stage->compaction, sweep) : emit_sweep(e, sweep);
    e->leg.end = emit_umin(e, next, sweep->trips);
    emit_carried_end(e);
    return next;
}

/* It may give up on vectors: for idle lanes (occupancy.h), or at a watch. */
static bool may_end_short(const Emitter *e) {
    return e->occupancy || e->plan->is_watchful;
}

static LLVMValueRef emit_legs(Emitter *e, const Stage *stage, Sweep *sweep) {
    uint64_t longest = longest_leg(e->plan, e->layout);
    if (!longest)
        return emit_leg(e, stage, sweep);
    LLVMValueRef end = sweep->end, most = const_int(LLVMTypeOf(end), (int64_t)longest);
    Counter legs = open_counter(e, sweep->start, "weft.leg");
    sweep->start = legs.index;
    sweep->end = BUILD(e, NUWAdd, legs.index, emit_umin(e, BUILD(e, Sub, end, legs.index), most));
    LLVMValueRef next = emit_leg(e, stage, sweep);
    LLVMValueRef again = BUILD(e, ICmp, LLVMIntULT, next, end);
    if (may_end_short(e))
        again = BUILD(e, And, again, BUILD(e, ICmp, LLVMIntEQ, next, sweep->end));
    close_counter(e, &legs, next, again, NULL);
    Report *report = report_on_own_loop(e, legs.header);
    if (report)
        report_origin(report, FROM_LEGS);
    return next;
}

LLVMBasicBlockRef emit_stage(Emitter *e, const Stage *stage, LLVMValueRef trips,
                             LLVMValueRef progress, EmittedLoopVec *inner_loops) {
    LLVMBuilderRef builder = e->builder;
    e->plan = stage->plan;
    e->layout = stage->layout;
    e->may_free_memory = has_writing_call(stage->plan);
    LLVMBasicBlockRef successor = e->successor, before = emit_block(e, "weft.start");
    LLVMBasicBlockRef after = e->successor = emit_block(e, "weft.next");
    LLVMValueRef start = BUILD(e, Load2, LLVMTypeOf(trips), progress);
    LLVMBuildCondBr(builder, emit_has_work(e, stage->kind, start, trips), before, after);

    LLVMPositionBuilderAtEnd(builder, before);
    LLVMValueRef rest = const_int(LLVMTypeOf(trips), lanes_of(e->layout) - 1);
    LLVMValueRef end = stage->kind == STAGE_WHOLE ? BUILD(e, Sub, trips, rest) : trips;
    Sweep sweep = {stage->plan, start, end, trips, stage->kind == STAGE_OVERLAPPING,
                   inner_loops, NULL};
    open_storage(e);
    LLVMValueRef next = emit_legs(e, stage, &sweep);
    close_storage(e);
    if (stage->kind != STAGE_WHOLE)
        next = may_end_short(e) ? emit_umin(e, next, trips) : trips;
    LLVMBuildStore(builder, next, progress);
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
    e->successor = successor;
    return sweep.header;
}
