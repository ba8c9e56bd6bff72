/* Emit the loop of one stage. */
#include "vectorize/analysis/storage.h"
#include "vectorize/compact/emit_queue.h"
#include "vectorize/emit/occupancy.h"
#include "vectorize/emit/sweep.h"

Counter open_counter(Emitter *e, LLVMValueRef start, const char *name) {
    Counter loop = {start, .before = LLVMGetInsertBlock(e->builder), .successor = e->successor};
    loop.header = emit_block(e, name);
    e->successor = loop.after = emit_block(e, "weft.after");
    LLVMBuildBr(e->builder, loop.header);
    LLVMPositionBuilderAtEnd(e->builder, loop.header);
    loop.index = LLVMBuildPhi(e->builder, LLVMTypeOf(start), "weft.index");
    return loop;
}

void close_counter(Emitter *e, Counter *loop, LLVMValueRef next, LLVMValueRef again,
                   LLVMMetadataRef id) {
    LLVMAddIncoming(loop->index, (LLVMValueRef[]){loop->start, next},
                    (LLVMBasicBlockRef[]){loop->before, LLVMGetInsertBlock(e->builder)}, 2);
    mark_vector_loop(e->plan->context,
                     LLVMBuildCondBr(e->builder, again, loop->header, loop->after), id);
    if (e->role)
        report_role(e, loop->header, e->role);
    LLVMPositionBuilderAtEnd(e->builder, loop->after);
    e->successor = loop->successor;
}

LLVMValueRef emit_sweep(Emitter *e, Sweep *sweep) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef lanes = const_int(LLVMTypeOf(sweep->start), lanes_of(e->layout));
    LLVMValueRef last_start = LLVMBuildSub(builder, sweep->trips, lanes, "");
    Counter loop = open_counter(e, sweep->start, "weft.vector");
    sweep->header = loop.header;
    e->plan = sweep->plan;
    e->first = sweep->overlaps ? emit_umin(e, loop.index, last_start) : loop.index;
    e->remaining = LLVMBuildSub(builder, sweep->trips, loop.index, "");
    if (e->queue)
        e->queue->slot = LLVMBuildSub(builder, loop.index, sweep->start, "");
    emit_plan(e, sweep->inner_loops);

    LLVMSetCurrentDebugLocation2(builder, ir_loop_location(e->plan->loop));
    LLVMValueRef next = LLVMBuildNUWAdd(builder, loop.index, lanes, "");
    LLVMValueRef again = LLVMBuildICmp(builder, LLVMIntULT, next, sweep->end, "");
    if (e->occupancy)
        again = LLVMBuildAnd(builder, again, emit_is_worth_going_on(e, next, sweep->trips), "");
    close_counter(e, &loop, next, again, e->role ? NULL : ir_loop_id(e->plan->loop));
    return next;
}

static LLVMValueRef emit_has_work(Emitter *e, StageKind kind, LLVMValueRef done,
                                  LLVMValueRef trips) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef lanes = const_int(LLVMTypeOf(trips), lanes_of(e->layout));
    if (kind == STAGE_WHOLE)
        return LLVMBuildICmp(builder, LLVMIntUGE, LLVMBuildSub(builder, trips, done, ""), lanes,
                             "");
    LLVMValueRef any_left = LLVMBuildICmp(builder, LLVMIntULT, done, trips, "");
    if (kind == STAGE_MASKED)
        return any_left;
    return LLVMBuildAnd(builder, any_left, LLVMBuildICmp(builder, LLVMIntUGE, trips, lanes, ""),
                        "");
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
    LLVMValueRef start = LLVMBuildLoad2(builder, LLVMTypeOf(trips), progress, "");
    LLVMBuildCondBr(builder, emit_has_work(e, stage->kind, start, trips), before, after);

    LLVMPositionBuilderAtEnd(builder, before);
    LLVMValueRef rest = const_int(LLVMTypeOf(trips), lanes_of(e->layout) - 1);
    LLVMValueRef end = stage->kind == STAGE_WHOLE ? LLVMBuildSub(builder, trips, rest, "") : trips;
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
