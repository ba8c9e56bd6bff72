/* Emit the loop of one stage, or the loops of a compacted one:
 *
 *     for each chunk:
 *         for each vector of the chunk: start
 *         while the queue is not empty:
 *             for each vector of the queue: resume
 *         for each vector of the chunk: finish
 */
#include "vectorize/compact/compact.h"
#include "vectorize/compact/emit_queue.h"

/* A loop that counts up from `start`, and runs at least once. */
typedef struct {
    LLVMValueRef start, index;
    LLVMBasicBlockRef before, header, after, successor;
} Counter;

static Counter open_counter(Emitter *e, LLVMValueRef start, const char *name) {
    Counter loop = {start, .before = LLVMGetInsertBlock(e->builder), .successor = e->successor};
    loop.header = emit_block(e, name);
    e->successor = loop.after = emit_block(e, "weft.after");
    LLVMBuildBr(e->builder, loop.header);
    LLVMPositionBuilderAtEnd(e->builder, loop.header);
    loop.index = LLVMBuildPhi(e->builder, LLVMTypeOf(start), "weft.index");
    return loop;
}

static void close_counter(Emitter *e, Counter *loop, LLVMValueRef next, LLVMValueRef again,
                          LLVMMetadataRef id) {
    LLVMAddIncoming(loop->index, (LLVMValueRef[]){loop->start, next},
                    (LLVMBasicBlockRef[]){loop->before, LLVMGetInsertBlock(e->builder)}, 2);
    mark_vector_loop(e->plan->context,
                     LLVMBuildCondBr(e->builder, again, loop->header, loop->after), id);
    LLVMPositionBuilderAtEnd(e->builder, loop->after);
    e->successor = loop->successor;
}

static LLVMValueRef lanes_like(const Emitter *e, LLVMValueRef count) {
    return const_int(LLVMTypeOf(count), lanes_of(e->layout));
}

/* A run of vectors, each of which starts before `end`. */
typedef struct {
    Plan *plan;
    LLVMValueRef start, end;
    LLVMValueRef trips;          /* no lane may reach this */
    bool overlaps;               /* so the last vector is moved back */
    EmittedLoopVec *inner_loops; /* null unless this stands for the original loop */
    LLVMBasicBlockRef header;    /* once it is emitted */
} Sweep;

/* Returns where the next vector would start. */
static LLVMValueRef emit_sweep(Emitter *e, Sweep *sweep, LLVMValueRef first_slot) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef lanes = lanes_like(e, sweep->start);
    LLVMValueRef last_start = LLVMBuildSub(builder, sweep->trips, lanes, "");
    Counter loop = open_counter(e, sweep->start, "weft.vector");
    sweep->header = loop.header;
    e->plan = sweep->plan;
    e->first = sweep->overlaps ? emit_umin(e, loop.index, last_start) : loop.index;
    e->remaining = LLVMBuildSub(builder, sweep->trips, loop.index, "");
    if (first_slot)
        e->queue->slot = LLVMBuildSub(builder, loop.index, first_slot, "");
    emit_plan(e, sweep->inner_loops);

    LLVMSetCurrentDebugLocation2(builder, ir_loop_location(e->plan->loop));
    LLVMValueRef next = LLVMBuildNUWAdd(builder, loop.index, lanes, "");
    close_counter(e, &loop, next, LLVMBuildICmp(builder, LLVMIntULT, next, sweep->end, ""),
                  sweep->inner_loops ? ir_loop_id(e->plan->loop) : NULL);
    return next;
}

/* A margin ahead of the elements takes the results of lanes that have no iteration. */
static LLVMValueRef emit_buffer(Emitter *e, Buffer buffer, unsigned chunk) {
    if (buffer.kind == BUFFER_SHARED)
        return emit_stack_slot(e, buffer.type, NEXT_ROUND + 1);
    unsigned margin = target_vector_bits(e->target) / 8;
    LLVMValueRef storage =
        emit_stack_slot(e, buffer.type, margin / type_bytes(e->plan, buffer.type) + chunk);
    LLVMSetAlignment(storage, margin);
    return emit_offset_by(e, storage, margin);
}

static Queue *emit_queue(Emitter *e, const Compaction *c) {
    Plan *plan = c->start;
    Queue *queue = NEW(plan->arena, Queue);
    queue->buffers = NEW_ARRAY(plan->arena, LLVMValueRef, plan->buffers.count);
    vec_each (buffer, plan->buffers)
        queue->buffers[buffer_index] = emit_buffer(e, buffer, c->chunk);
    queue->length = emit_stack_slot(e, int_type(plan, 64), 1);
    queue->resumed = emit_stack_slot(e, int_type(plan, 64), 1);
    queue->learned_patience =
        emit_variable(e, const_i32(e, c->patience), LLVMGetEntryBasicBlock(plan->function));
    queue->period = c->period;
    return queue;
}

static LLVMValueRef shared_element(Emitter *e, unsigned buffer, unsigned element) {
    LLVMValueRef index = const_i32(e, element);
    return LLVMBuildGEP2(e->builder, e->plan->buffers.items[buffer].type, e->queue->buffers[buffer],
                         &index, 1, "");
}

static void pass_on_shared_values(Emitter *e) {
    vec_each (buffer, e->plan->buffers) {
        if (buffer.kind != BUFFER_SHARED)
            continue;
        LLVMValueRef value = LLVMBuildLoad2(e->builder, buffer.type,
                                            shared_element(e, buffer_index, NEXT_ROUND), "");
        LLVMBuildStore(e->builder, value, shared_element(e, buffer_index, THIS_ROUND));
    }
}

static LLVMValueRef load_i32(Emitter *e, LLVMValueRef slot) {
    return LLVMBuildLoad2(e->builder, int_type(e->plan, 32), slot, "");
}

static LLVMValueRef load_length(Emitter *e) {
    return LLVMBuildLoad2(e->builder, int_type(e->plan, 64), e->queue->length, "");
}

/* Stopping is no use when there is no other vector to merge with. */
static void open_round(Emitter *e, LLVMValueRef waiting) {
    LLVMBuildStore(e->builder, LLVMConstNull(LLVMTypeOf(waiting)), e->queue->length);
    LLVMBuildStore(e->builder, const_i32(e, 0), shared_element(e, DEADLINE_BUFFER, NEXT_ROUND));
    LLVMValueRef has_others =
        LLVMBuildICmp(e->builder, LLVMIntUGT, waiting, lanes_like(e, waiting), "");
    e->queue->patience =
        LLVMBuildSelect(e->builder, has_others, load_i32(e, e->queue->learned_patience),
                        const_i32(e, INT32_MAX), "");
}

/* The estimated patience is also what resuming costs, and an entry should last twice that. */
static void emit_lesson(Emitter *e, const Compaction *c, LLVMValueRef resumed) {
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef wide = LLVMTypeOf(resumed);
    int64_t lanes = lanes_of(e->layout);
    LLVMValueRef checks =
        LLVMBuildZExt(builder, load_i32(e, shared_element(e, CHECKS_BUFFER, NEXT_ROUND)), wide, "");
    LLVMValueRef has_paid = LLVMBuildICmp(
        builder, LLVMIntUGE, LLVMBuildMul(builder, checks, const_int(wide, lanes * lanes), ""),
        LLVMBuildMul(builder, resumed, const_int(wide, 2 * (int64_t)c->patience), ""), "");
    LLVMValueRef old = load_i32(e, e->queue->learned_patience), one = const_i32(e, 1);
    LLVMValueRef less =
        LLVMBuildLShr(builder, LLVMBuildAdd(builder, old, const_i32(e, c->patience), ""), one, "");
    LLVMValueRef more =
        emit_umin(e, LLVMBuildShl(builder, old, one, ""), const_i32(e, MOST_PATIENCE));
    LLVMBuildStore(builder, LLVMBuildSelect(builder, has_paid, less, more, ""),
                   e->queue->learned_patience);
}

/* Each round packs what it leaves unfinished into the part of the queue that it has read. */
static void emit_rounds(Emitter *e, const Compaction *c) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef length = load_length(e), zero = LLVMConstNull(LLVMTypeOf(length));
    LLVMBasicBlockRef successor = e->successor, rounds = emit_block(e, "weft.queued");
    LLVMBasicBlockRef empty = e->successor = emit_block(e, "weft.empty");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, length, ""), rounds, empty);
    LLVMPositionBuilderAtEnd(builder, rounds);

    LLVMBuildStore(builder, zero, e->queue->resumed);
    LLVMBuildStore(builder, const_i32(e, 0), shared_element(e, CHECKS_BUFFER, NEXT_ROUND));
    Counter round = open_counter(e, length, "weft.round");
    LLVMValueRef resumed = LLVMBuildAdd(
        builder, LLVMBuildLoad2(builder, LLVMTypeOf(zero), e->queue->resumed, ""), round.index, "");
    LLVMBuildStore(builder, resumed, e->queue->resumed);
    pass_on_shared_values(e);
    open_round(e, round.index);
    emit_sweep(e, &(Sweep){c->resume, zero, round.index, .trips = round.index}, zero);
    length = load_length(e);
    close_counter(e, &round, length, LLVMBuildIsNotNull(builder, length, ""), NULL);

    emit_lesson(e, c, resumed);
    LLVMBuildBr(builder, empty);
    LLVMPositionBuilderAtEnd(builder, empty);
    e->successor = successor;
}

static LLVMValueRef emit_chunks(Emitter *e, const Compaction *c, Sweep *all) {
    LLVMBuilderRef builder = e->builder;
    e->queue = emit_queue(e, c);
    Counter chunk = open_counter(e, all->start, "weft.chunk");
    LLVMValueRef size = emit_umin(e, LLVMBuildSub(builder, all->end, chunk.index, ""),
                                  const_int(LLVMTypeOf(chunk.index), c->chunk));
    Sweep sweep = *all;
    sweep.plan = c->start;
    sweep.start = chunk.index;
    sweep.end = LLVMBuildNUWAdd(builder, chunk.index, size, "");
    open_round(e, size);
    emit_sweep(e, &sweep, chunk.index);
    all->header = sweep.header;

    emit_rounds(e, c);
    sweep.plan = c->finish;
    sweep.inner_loops = NULL;
    LLVMValueRef next = emit_sweep(e, &sweep, chunk.index);
    close_counter(e, &chunk, next, LLVMBuildICmp(builder, LLVMIntULT, next, all->end, ""), NULL);
    e->queue = NULL;
    return next;
}

static LLVMValueRef emit_has_work(Emitter *e, StageKind kind, LLVMValueRef done,
                                  LLVMValueRef trips) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef lanes = lanes_like(e, trips);
    if (kind == STAGE_WHOLE)
        return LLVMBuildICmp(builder, LLVMIntUGE, LLVMBuildSub(builder, trips, done, ""), lanes,
                             "");
    LLVMValueRef any_left = LLVMBuildICmp(builder, LLVMIntULT, done, trips, "");
    if (kind == STAGE_MASKED)
        return any_left;
    return LLVMBuildAnd(builder, any_left, LLVMBuildICmp(builder, LLVMIntUGE, trips, lanes, ""),
                        "");
}

LLVMBasicBlockRef emit_stage(Emitter *e, const Stage *stage, LLVMValueRef trips,
                             LLVMValueRef progress, EmittedLoopVec *inner_loops) {
    LLVMBuilderRef builder = e->builder;
    e->plan = stage->compaction ? stage->compaction->finish : stage->plan;
    e->layout = stage->layout;
    LLVMBasicBlockRef successor = e->successor, before = emit_block(e, "weft.start");
    LLVMBasicBlockRef after = e->successor = emit_block(e, "weft.next");
    LLVMValueRef start = LLVMBuildLoad2(builder, LLVMTypeOf(trips), progress, "");
    LLVMBuildCondBr(builder, emit_has_work(e, stage->kind, start, trips), before, after);

    LLVMPositionBuilderAtEnd(builder, before);
    LLVMValueRef rest = const_int(LLVMTypeOf(trips), lanes_of(e->layout) - 1);
    LLVMValueRef end = stage->kind == STAGE_WHOLE ? LLVMBuildSub(builder, trips, rest, "") : trips;
    Sweep sweep = {stage->plan, start, end, trips, stage->kind == STAGE_OVERLAPPING,
                   inner_loops, NULL};
    emit_carried_start(e);
    LLVMValueRef next =
        stage->compaction ? emit_chunks(e, stage->compaction, &sweep) : emit_sweep(e, &sweep, NULL);
    emit_carried_end(e);
    LLVMBuildStore(builder, stage->kind == STAGE_WHOLE ? next : trips, progress);
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
    e->successor = successor;
    return sweep.header;
}
