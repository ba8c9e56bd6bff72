/* Emit the loops of a compacted stage:
 *
 *     for each chunk:
 *         if compacting has not paid of late, run the plain plan on each vector; otherwise
 *         for each vector of the chunk: start
 *         while the queue is not empty:
 *             for each vector of the queue: resume
 *         for each vector of the chunk: finish
 */
#include "vectorize/emit/stages/chunks.h"

#include "vectorize/emit/counter.h"
#include "vectorize/emit/queue.h"
#include "vectorize/emit/storage.h"

enum { LONGEST_PAUSE = 15 }; /* chunks */

/* Stack slots. They last as long as the function, since each row of an image may be one chunk. */
typedef struct {
    LLVMValueRef pause, latest_pause; /* chunks until the next try */
    LLVMValueRef resumed;             /* entries of this chunk, over all rounds */
} Record;

static LLVMValueRef load_count(Emitter *e, LLVMValueRef slot) {
    return BUILD(e, Load2, int_type(e->plan, 64), slot);
}

/* A margin ahead of the elements takes the results of lanes that have no iteration. */
static LLVMValueRef emit_buffer(Emitter *e, Buffer buffer, unsigned chunk) {
    if (buffer.kind == BUFFER_SHARED)
        return emit_stack_slot(e, buffer.type, NEXT_ROUND + 1);
    unsigned margin = e->plan->machine.vector_bits / 8;
    LLVMValueRef storage =
        emit_storage(e, buffer.type, margin / type_bytes(e->plan, buffer.type) + chunk);
    LLVMSetAlignment(storage, margin);
    return emit_offset_by(e, storage, margin);
}

static Queue emit_queue(Emitter *e, const Compaction *c) {
    Plan *plan = c->start;
    Queue queue = {.buffers = NEW_ARRAY(plan->arena, LLVMValueRef, plan->buffers.count),
                   .length = emit_stack_slot(e, int_type(plan, 64), 1),
                   .period = c->period};
    vec_each (buffer, plan->buffers)
        queue.buffers[buffer_index] = emit_buffer(e, buffer, c->chunk);
    return queue;
}

static LLVMValueRef shared_element(Emitter *e, unsigned buffer, unsigned element) {
    LLVMValueRef index = const_i32(e, element);
    return BUILD(e, GEP2, e->plan->buffers.items[buffer].type, e->queue->buffers[buffer], &index,
                 1);
}

static void pass_on_shared_values(Emitter *e) {
    vec_each (buffer, e->plan->buffers) {
        if (buffer.kind != BUFFER_SHARED)
            continue;
        LLVMValueRef value =
            BUILD(e, Load2, buffer.type, shared_element(e, buffer_index, NEXT_ROUND));
        LLVMBuildStore(e->builder, value, shared_element(e, buffer_index, THIS_ROUND));
    }
}

/* Stopping is no use when there is no other vector to merge with. */
static void open_round(Emitter *e, const Compaction *c, LLVMValueRef waiting) {
    LLVMBuildStore(e->builder, const_count(e, 0), e->queue->length);
    LLVMBuildStore(e->builder, const_count(e, 0), shared_element(e, DEADLINE_BUFFER, NEXT_ROUND));
    LLVMValueRef has_others =
        BUILD(e, ICmp, LLVMIntUGT, waiting, const_count(e, lanes_of(e->layout)));
    e->queue->patience =
        BUILD(e, Select, has_others, const_count(e, c->patience), const_count(e, INT64_MAX));
}

/* Each round packs what it leaves unfinished into the part of the queue that it has read. */
static void emit_rounds(Emitter *e, const Compaction *c, const Record *record) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef length = load_count(e, e->queue->length), zero = const_count(e, 0);
    LLVMBuildStore(builder, zero, record->resumed);
    LLVMBuildStore(builder, zero, shared_element(e, CHECKS_BUFFER, NEXT_ROUND));
    LLVMBasicBlockRef successor = e->successor, rounds = emit_block(e, "weft.queued");
    LLVMBasicBlockRef empty = e->successor = emit_block(e, "weft.empty");
    LLVMBuildCondBr(builder, BUILD(e, IsNotNull, length), rounds, empty);
    LLVMPositionBuilderAtEnd(builder, rounds);

    Counter round = open_counter(e, length, "weft.round");
    LLVMBuildStore(builder, BUILD(e, Add, load_count(e, record->resumed), round.index),
                   record->resumed);
    pass_on_shared_values(e);
    open_round(e, c, round.index);
    e->role = "resumes the queue";
    emit_sweep(e, &(Sweep){c->resume, zero, round.index, .trips = round.index});
    length = load_count(e, e->queue->length);
    e->role = "rounds";
    close_counter(e, &round, length, BUILD(e, IsNotNull, length), NULL);

    LLVMBuildBr(builder, empty);
    LLVMPositionBuilderAtEnd(builder, empty);
    e->successor = successor;
}

/* A chunk has paid if, counted in checks and summed over the vectors,
 *
 *     checks + resumed / 2  >=  (2 * resumed + size / 4) * patience / lanes
 *
 * On the left is how long the resumed vectors ran, and patience / lanes is what one costs. */
static void emit_lesson(Emitter *e, const Compaction *c, const Record *record, LLVMValueRef size) {
    int64_t lanes = lanes_of(e->layout);
    LLVMValueRef checks = load_count(e, shared_element(e, CHECKS_BUFFER, NEXT_ROUND));
    LLVMValueRef gain = BUILD(e, Mul, checks, const_count(e, 4 * lanes * lanes));
    LLVMValueRef price = BUILD(e, Add,
                               BUILD(e, Mul, load_count(e, record->resumed),
                                     const_count(e, 8 * (int64_t)c->patience - 2 * lanes)),
                               BUILD(e, Mul, size, const_count(e, c->patience)));
    LLVMValueRef longer =
        BUILD(e, Add, BUILD(e, Shl, load_count(e, record->latest_pause), const_count(e, 1)),
              const_count(e, 1));
    LLVMValueRef pause =
        BUILD(e, Select, BUILD(e, ICmp, LLVMIntSGE, gain, price), const_count(e, 0),
              emit_umin(e, longer, const_count(e, LONGEST_PAUSE)));
    LLVMBuildStore(e->builder, pause, record->latest_pause);
    LLVMBuildStore(e->builder, pause, record->pause);
}

static LLVMValueRef emit_phases(Emitter *e, const Compaction *c, const Record *record,
                                Sweep chunk) {
    Queue queue = emit_queue(e, c);
    LLVMValueRef size = BUILD(e, Sub, chunk.end, chunk.start);
    e->queue = &queue;
    e->plan = chunk.plan = c->start;
    chunk.inner_loops = NULL;
    open_round(e, c, size);
    e->role = "starts a chunk";
    emit_sweep(e, &chunk);
    emit_rounds(e, c, record);
    emit_lesson(e, c, record, size);
    chunk.plan = c->finish;
    e->role = "finishes a chunk";
    LLVMValueRef next = emit_sweep(e, &chunk);
    e->queue = NULL;
    return next;
}

/* A loop that must end soon after its first check has nothing to gain. */
static LLVMValueRef emit_is_too_short(Emitter *e, const Compaction *c) {
    if (!c->back_edges)
        return const_int(int_type(e->plan, 1), false);
    LLVMValueRef least = const_count(e, 2 * (int64_t)c->period);
    return BUILD(
        e, ICmp, LLVMIntULT,
        BUILD(e, ZExtOrBitCast, BUILD(e, Freeze, scalar_of(e, c->back_edges)), LLVMTypeOf(least)),
        least);
}

LLVMValueRef emit_chunks(Emitter *e, const Compaction *compaction, Sweep *all) {
    LLVMBuilderRef builder = e->builder;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(e->plan->function);
    LLVMValueRef zero = const_count(e, 0);
    Record record = {emit_variable(e, zero, entry), emit_variable(e, zero, entry),
                     emit_variable(e, zero, entry)};
    Counter chunks = open_counter(e, all->start, "weft.chunk");
    Sweep chunk = *all;
    chunk.start = chunks.index;
    chunk.end = BUILD(
        e, NUWAdd, chunk.start,
        emit_umin(e, BUILD(e, Sub, all->end, chunk.start), const_count(e, compaction->chunk)));

    LLVMBasicBlockRef ways[] = {emit_block(e, "weft.plain"), emit_block(e, "weft.compacted")};
    LLVMBasicBlockRef join = emit_block(e, "weft.chunk.done");
    LLVMValueRef pause = load_count(e, record.pause), nexts[2];
    LLVMValueRef is_paused =
        BUILD(e, Or, BUILD(e, IsNotNull, pause), emit_is_too_short(e, compaction));
    set_branch_chance(e, LLVMBuildCondBr(builder, is_paused, ways[0], ways[1]), 0.5);

    LLVMPositionBuilderAtEnd(builder, ways[0]);
    LLVMBuildStore(builder, BUILD(e, Sub, pause, emit_umin(e, pause, const_count(e, 1))),
                   record.pause);
    e->successor = ways[1];
    e->role = "runs a chunk plainly";
    nexts[0] = emit_sweep(e, &chunk);
    ways[0] = LLVMGetInsertBlock(builder);
    LLVMBuildBr(builder, join);

    LLVMPositionBuilderAtEnd(builder, ways[1]);
    e->successor = join;
    nexts[1] = emit_phases(e, compaction, &record, chunk);
    ways[1] = LLVMGetInsertBlock(builder);
    LLVMBuildBr(builder, join);

    LLVMPositionBuilderAtEnd(builder, join);
    e->role = NULL;
    LLVMValueRef next = BUILD(e, Phi, LLVMTypeOf(zero));
    LLVMAddIncoming(next, nexts, ways, COUNT_OF(ways));
    close_counter(e, &chunks, next, BUILD(e, ICmp, LLVMIntULT, next, all->end),
                  ir_loop_id(e->plan->loop));
    all->header = chunks.header;
    return next;
}
