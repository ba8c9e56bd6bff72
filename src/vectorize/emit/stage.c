/* Emit the loop of one stage. */
#include "vectorize/emit/stage.h"

#include "vectorize/emit/carried.h"
#include "vectorize/emit/chunks.h"
#include "vectorize/emit/occupancy.h"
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
    emit_carried_start(e);
    LLVMValueRef next =
        stage->compaction ? emit_chunks(e, stage->compaction, &sweep) : emit_sweep(e, &sweep);
    emit_carried_end(e);
    close_storage(e);
    if (stage->kind != STAGE_WHOLE)
        next = e->occupancy ? emit_umin(e, next, trips) : trips;
    LLVMBuildStore(builder, next, progress);
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
    e->successor = successor;
    return sweep.header;
}
