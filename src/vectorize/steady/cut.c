/* Run a loop in segments, within which its addresses have a constant step.
 *
 *     for (i = 0; i < n; i++) {
 *         out[i] = ring[p];
 *         if (++p == size)
 *             p = 0;
 *     }
 *
 * becomes
 *
 *     while (many iterations are left) {
 *         length = min(n - 1 - i, size - 1 - p);
 *         if (length is long) {
 *             for (t = 0; t < length; t++)
 *                 out[i + t] = ring[p + t];
 *             i += length, p += length, batch = 1;
 *         } else if ((batch = 4 * batch + length + 1) is too large) {
 *             break;
 *         }
 *         the loop's own body, for `batch` iterations at most
 *     }
 *     the loop as it was
 *
 * So a short loop pays for one test, and one with no long segments soon stops looking for them. */
#include "vectorize/steady/cut.h"

#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "depend/copies.h"
#include "formats/loop_properties.h"
#include "report/report.h"
#include "vectorize/emit/counter.h"
#include "vectorize/steady/length.h"

#include <llvm-c/DebugInfo.h>

#include <stdlib.h>

enum { BATCH_GROWTH = 4 };

/* Batches are slower than the loop as it was, and far slower if LLVM vectorizes that. */
typedef struct {
    int64_t least_length, trips_for_each_in_a_batch;
} Limits;
static const Limits BESIDE_SCALARS = {24, 8}, BESIDE_VECTORS = {128, 128};

/* A block with a phi for each of those in the loop's header, and one for the batch. */
typedef struct {
    LLVMBasicBlockRef block;
    ValueVec state;
    LLVMValueRef batch;
} Join;

typedef struct {
    Motions *motions;
    IrLoop *loop;
    Arena *arena;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    Limits limits;
    ValueVec phis;             /* of the loop's header */
    Join round, between, rest; /* ahead of the measuring, of a batch, and of the loop as it was */
    /* LLVM's vector loop is slower if it may start anywhere. So if the periods can be tested
     * beforehand, it runs all iterations or none. */
    ValueVec periodic;
    Measure measure;
    Map copies; /* a value or block of the loop to that of the segment's */
} Cutter;

static LLVMValueRef count(const Cutter *c, int64_t number) {
    return LLVMConstInt(LLVMInt64TypeInContext(c->context), (uint64_t)number, true);
}

static LLVMBasicBlockRef new_block(const Cutter *c, const char *name) {
    return LLVMInsertBasicBlockInContext(c->context, ir_loop_header(c->loop), name);
}

static Join new_join(Cutter *c, const char *name) {
    Join join = {.block = new_block(c, name)};
    LLVMPositionBuilderAtEnd(c->builder, join.block);
    vec_each (phi, c->phis)
        vec_push(c->arena, &join.state, BUILD(c, Phi, LLVMTypeOf(phi)));
    join.batch = BUILD(c, Phi, LLVMTypeOf(count(c, 0)));
    return join;
}

static void arrive(const Join *join, LLVMBasicBlockRef from, ValueVec state, LLVMValueRef batch) {
    vec_each (phi, join->state)
        ir_add_incoming(phi, state.items[phi_index], from);
    ir_add_incoming(join->batch, batch, from);
}

static ValueVec values_from(const Cutter *c, LLVMBasicBlockRef from) {
    ValueVec values = {0};
    vec_each (phi, c->phis)
        vec_push(c->arena, &values, ir_incoming_value(phi, from));
    return values;
}

/* Makes a join the way into a loop, in place of its preheader. */
static void enter_from(Cutter *c, const Join *join, IrLoop *loop, LLVMBasicBlockRef preheader) {
    LLVMValueRef phi = LLVMGetFirstInstruction(ir_loop_header(loop));
    vec_each (start, join->state) {
        unsigned entry = ir_incoming_index(phi, preheader);
        LLVMSetOperand(phi, entry, start);
        ir_phi_set_incoming_block(phi, entry, join->block);
        phi = LLVMGetNextInstruction(phi);
    }
    ir_redirect(LLVMGetBasicBlockTerminator(preheader), ir_loop_header(loop), join->block);
    LLVMPositionBuilderAtEnd(c->builder, join->block);
    LLVMBuildBr(c->builder, ir_loop_header(loop));
}

static LLVMValueRef build_trips_left(Cutter *c, ValueVec state) {
    c->measure = start_measure(c->motions, c->builder, c->phis, state);
    stay_in_loop(&c->measure);
    return build_length(&c->measure);
}

static LLVMValueRef build_is_short(Cutter *c, LLVMValueRef length) {
    return BUILD(c, ICmp, LLVMIntULT, length, count(c, c->limits.least_length));
}

/* Leaves the builder where a segment starts, and returns its length. */
static LLVMValueRef measure_segment(Cutter *c) {
    ValueVec state = c->round.state;
    LLVMPositionBuilderAtEnd(c->builder, c->round.block);
    LLVMValueRef left = build_trips_left(c, state);
    vec_each (root, c->motions->roots)
        follow(&c->measure, root);
    vec_each (phi, c->phis)
        if (motion_of(c->motions, phi) && !motion_of(c->motions, phi)->is_assumed)
            follow(&c->measure, phi);
    LLVMValueRef length = build_length(&c->measure);
    LLVMBasicBlockRef missed = new_block(c, "weft.missed"), found = new_block(c, "weft.found");
    LLVMBuildCondBr(c->builder, build_is_short(c, length), missed, found);

    LLVMPositionBuilderAtEnd(c->builder, missed);
    LLVMValueRef batch = BUILD(c, Add, BUILD(c, Mul, c->round.batch, count(c, BATCH_GROWTH)),
                               BUILD(c, Add, length, count(c, 1)));
    if (c->periodic.count > 0) {
        LLVMBuildBr(c->builder, c->between.block);
    } else {
        LLVMValueRef most = BUILD(c, UDiv, left, count(c, c->limits.trips_for_each_in_a_batch));
        LLVMBuildCondBr(c->builder, BUILD(c, ICmp, LLVMIntUGT, batch, most), c->rest.block,
                        c->between.block);
        arrive(&c->rest, missed, state, batch);
    }
    arrive(&c->between, missed, state, batch);
    LLVMPositionBuilderAtEnd(c->builder, found);
    return length;
}

static LLVMBasicBlockRef copy_of_block(const Cutter *c, LLVMBasicBlockRef block) {
    return LLVMValueAsBasicBlock(copy_of(&c->copies, LLVMBasicBlockAsValue(block)));
}

/* The cell that a store is to, if that can wait until the segment ends. */
static const Cell *unseen_cell(const Cutter *c, LLVMValueRef inst) {
    const Cell *cell =
        LLVMIsAStoreInst(inst) ? map_get(&c->motions->cells, pointer_of(inst)) : NULL;
    return cell && cell->is_unseen && map_get(&c->measure.starts, cell) ? cell : NULL;
}

static void store_cells(Cutter *c, LLVMValueRef length) {
    each_loop_block (block, c->loop) {
        each_ir_inst (inst, block) {
            const Cell *cell = unseen_cell(c, inst);
            if (!cell || cell->store != inst)
                continue;
            LLVMValueRef store = LLVMInstructionClone(inst),
                         last = BUILD(c, Sub, length, count(c, 1));
            LLVMSetOperand(store, 0, build_moved(&c->measure, cell->stored, last));
            LLVMInsertIntoBuilder(c->builder, store);
        }
    }
}

/* All but the latch's branch, those stores, and what has a closed form by now. */
static ValueVec copy_instructions(Cutter *c) {
    ValueVec copies = {0};
    LLVMValueRef end = LLVMGetBasicBlockTerminator(ir_loop_latch(c->loop));
    each_loop_block (block, c->loop) {
        LLVMPositionBuilderAtEnd(c->builder, copy_of_block(c, block));
        each_ir_inst (inst, block) {
            if (inst == end || map_get(&c->copies, inst) || unseen_cell(c, inst))
                continue;
            LLVMValueRef copy = build_clone(c->builder, inst);
            map_put(c->arena, &c->copies, inst, copy);
            vec_push(c->arena, &copies, copy);
        }
    }
    LLVMSetCurrentDebugLocation2(c->builder, LLVMInstructionGetDebugLoc(end));
    return copies;
}

static void connect_copy(const Cutter *c, LLVMValueRef copy) {
    remap_operands(&c->copies, copy);
    for (unsigned i = 0; LLVMIsAPHINode(copy) && i < LLVMCountIncoming(copy); i++)
        ir_phi_set_incoming_block(copy, i, copy_of_block(c, LLVMGetIncomingBlock(copy, i)));
}

static bool is_followed(const Cutter *c, LLVMValueRef phi) {
    return map_get(&c->measure.firsts, phi);
}

static bool stays_phi(const Cutter *c, LLVMValueRef phi) {
    return !is_followed(c, phi) || !motion_of(c->motions, phi)->is_assumed;
}

static LLVMValueRef open_segment(Cutter *c, LLVMBasicBlockRef header) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(c->builder);
    LLVMBuildBr(c->builder, header);
    LLVMPositionBuilderAtEnd(c->builder, header);
    LLVMValueRef index = BUILD(c, Phi, LLVMTypeOf(count(c, 0)));
    ir_add_incoming(index, count(c, 0), before);
    vec_each (phi, c->phis) {
        if (!stays_phi(c, phi))
            continue;
        LLVMValueRef copy = BUILD(c, Phi, LLVMTypeOf(phi));
        ir_add_incoming(copy, c->round.state.items[phi_index], before);
        map_put(c->arena, &c->copies, phi, copy);
    }
    vec_each (value, c->measure.assumed)
        map_put(c->arena, &c->copies, value, build_moved(&c->measure, value, index));
    return index;
}

static void close_segment(Cutter *c, LLVMValueRef index, LLVMValueRef length) {
    LLVMBasicBlockRef latch = copy_of_block(c, ir_loop_latch(c->loop));
    LLVMBasicBlockRef header = LLVMGetInstructionParent(index), after = new_block(c, "weft.after");
    LLVMPositionBuilderAtEnd(c->builder, latch);
    LLVMValueRef next = BUILD(c, NSWAdd, index, count(c, 1));
    ir_add_incoming(index, next, latch);
    md_attach(LLVMBuildCondBr(c->builder, BUILD(c, ICmp, LLVMIntEQ, next, length), after, header),
              loop_id_kind(), ir_loop_id(c->loop));

    LLVMPositionBuilderAtEnd(c->builder, after);
    store_cells(c, length);
    ValueVec state = {0};
    vec_each (phi, c->phis) {
        LLVMValueRef value = copy_of(&c->copies, value_at_latch(c->loop, phi));
        if (stays_phi(c, phi))
            ir_add_incoming(copy_of(&c->copies, phi), value, latch);
        vec_push(c->arena, &state,
                 is_followed(c, phi) ? build_moved(&c->measure, phi, length) : value);
    }
    LLVMBuildBr(c->builder, c->between.block);
    arrive(&c->between, after, state, count(c, 1));
}

static LLVMBasicBlockRef build_segment(Cutter *c, LLVMValueRef length) {
    each_loop_block (block, c->loop)
        map_put(c->arena, &c->copies, LLVMBasicBlockAsValue(block),
                LLVMBasicBlockAsValue(new_block(c, "weft.segment")));
    LLVMBasicBlockRef header = copy_of_block(c, ir_loop_header(c->loop));
    LLVMValueRef index = open_segment(c, header);
    ValueVec copies = copy_instructions(c);
    vec_each (copy, copies)
        connect_copy(c, copy);
    close_segment(c, index, length);
    return header;
}

/* The loop itself becomes that of a batch, so this comes last. */
static void count_batch(Cutter *c, LLVMBasicBlockRef preheader) {
    LLVMBasicBlockRef header = ir_loop_header(c->loop), latch = ir_loop_latch(c->loop);
    LLVMBasicBlockRef tick = new_block(c, "weft.batch"), again = new_block(c, "weft.again");
    LLVMMoveBasicBlockAfter(tick, latch);
    LLVMMoveBasicBlockAfter(again, tick);
    LLVMMetadataRef id = without_requests(c->context, ir_loop_id(c->loop));
    arrive(&c->round, preheader, values_from(c, preheader), count(c, 0));
    arrive(&c->round, again, values_from(c, latch), c->between.batch);
    enter_from(c, &c->between, c->loop, preheader);
    ir_redirect(LLVMGetBasicBlockTerminator(preheader), c->between.block, c->round.block);
    vec_each (phi, c->phis)
        ir_phi_set_incoming_block(phi, ir_incoming_index(phi, latch), tick);
    ir_redirect(LLVMGetBasicBlockTerminator(latch), header, tick);
    md_attach(LLVMGetBasicBlockTerminator(latch), loop_id_kind(), NULL);

    LLVMPositionBuilderBefore(c->builder, LLVMGetFirstInstruction(header));
    LLVMValueRef left = BUILD(c, Phi, LLVMTypeOf(c->between.batch));
    LLVMPositionBuilderAtEnd(c->builder, tick);
    LLVMValueRef next = BUILD(c, Sub, left, count(c, 1));
    ir_add_incoming(left, c->between.batch, c->between.block);
    ir_add_incoming(left, next, tick);
    md_attach(LLVMBuildCondBr(c->builder, BUILD(c, IsNull, next), again, header), loop_id_kind(),
              loop_id_with(c->context, id, "llvm.loop.unroll.disable", NULL, 0));
    LLVMPositionBuilderAtEnd(c->builder, again);
    LLVMBuildBr(c->builder, c->round.block);
}

/* A mask with holes has no period at all, nor has a divisor that is not positive. */
static LLVMValueRef build_has_short_period(Cutter *c, LLVMValueRef value) {
    LLVMValueRef bound = BUILD(c, Freeze, LLVMGetOperand(value, 1));
    LLVMValueRef wide = BUILD(c, SExtOrBitCast, bound, LLVMTypeOf(count(c, 0)));
    int64_t least =
        c->limits.least_length * c->periodic.count * llabs(motion_of(c->motions, value)->step);
    if (LLVMGetInstructionOpcode(value) != LLVMAnd)
        return BUILD(c, ICmp, LLVMIntSLT, wide, count(c, least));
    LLVMValueRef holes = BUILD(c, And, wide, BUILD(c, Add, wide, count(c, 1)));
    return BUILD(c, Or, BUILD(c, IsNotNull, holes),
                 BUILD(c, ICmp, LLVMIntULT, wide, count(c, least - 1)));
}

/* Returns the copy that is left as it was, for a short loop or the rest of one. */
static IrLoop *set_rest_apart(Cutter *c) {
    Analyses *analyses = c->motions->analyses;
    LLVMBasicBlockRef preheader = ir_loop_isolate(analyses, c->loop);
    ValueVec start = values_from(c, preheader);
    LLVMPositionBuilderBefore(c->builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMValueRef is_short = build_is_short(c, build_trips_left(c, start));
    vec_each (value, c->periodic)
        is_short = BUILD(c, Or, is_short, build_has_short_period(c, value));
    IrLoop *rest = ir_loop_version(analyses, c->loop, is_short);
    preheader = only_way_into(analyses, ir_loop_header(rest));
    ir_loop_set_id(rest, loop_id_with(c->context, ir_loop_id(rest), LOOP_REST, NULL, 0));
    c->rest = new_join(c, "weft.rest");
    arrive(&c->rest, preheader, start, count(c, 0));
    enter_from(c, &c->rest, rest, preheader);
    return rest;
}

static void describe(LLVMBasicBlockRef header, Report *original, const char *role) {
    report_origin(report_inherit(header_holder(header), original), FROM_SEGMENTS, role);
}

bool has_segments(Arena *arena, Analyses *analyses, IrLoop *loop) {
    const Motions *motions = find_motions(arena, analyses, loop);
    double enough = 2 * (double)BESIDE_SCALARS.least_length;
    return motions && expected_trips(motions->evolution, loop, enough) >= enough;
}

LLVMBasicBlockRef cut_into_segments(Arena *arena, Analyses *analyses, IrLoop *loop,
                                    bool has_rival) {
    Report *report = loop_report(analyses, loop);
    Motions *motions = find_motions(arena, analyses, loop);
    LLVMBasicBlockRef header = ir_loop_header(loop);
    if (!motions) /* scalar evolution may have changed its mind */
        return header;
    LLVMValueRef function = LLVMGetBasicBlockParent(header);
    Cutter cutter = {motions,
                     loop,
                     arena,
                     ir_context(function),
                     .limits = has_rival ? BESIDE_VECTORS : BESIDE_SCALARS,
                     .builder = LLVMCreateBuilderInContext(ir_context(function))};
    Cutter *c = &cutter;
    c->periodic = has_rival ? periodic_values(motions) : (ValueVec){0};
    ir_loop_isolate(motions->analyses, loop);
    each_ir_phi (phi, header)
        vec_push(c->arena, &c->phis, phi);

    LLVMBasicBlockRef rest = ir_loop_header(set_rest_apart(c));
    LLVMBasicBlockRef preheader = only_way_into(motions->analyses, header);
    c->round = new_join(c, "weft.round");
    c->between = new_join(c, "weft.between");
    LLVMBasicBlockRef segment = build_segment(c, measure_segment(c));
    count_batch(c, preheader);
    LLVMDisposeBuilder(c->builder);
    ir_erase_dead_code(motions->analyses, function);
    describe(c->round.block, report, "one after another");
    describe(header, report, "the iterations between two");
    describe(rest, report, "all the iterations, if they would be short");
    return segment;
}
