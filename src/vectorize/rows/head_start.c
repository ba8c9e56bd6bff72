/* Emit the joint loop of two rows ahead of the inner loop, which runs whatever is left of each. */
#include "vectorize/rows/head_start.h"

#include "bridge/rewrite.h"
#include "depend/copies.h"
#include "formats/loop_properties.h"
#include "options/skipped_passes.h"
#include "plan/import.h"
#include "report/locations.h"
#include "target/tested_targets.h"
#include "vectorize/choose/triage.h"
#include "vectorize/emit/counter.h"
#include "vectorize/ordered/effects.h"
#include "vectorize/ordered/rounds.h"
#include "vectorize/rows/pairing.h"

typedef struct {
    Emitter e;
    const Pairing *pairing;
    LLVMTypeRef wide;
    Map early, next;           /* values ahead of the inner loop: in this row, and in the next */
    LLVMValueRef *own, *saved; /* slots for the inner loop's phis: in this row, and in the next */
    LLVMValueRef head_start;   /* a slot: the iterations that the next row has run */
    LLVMBasicBlockRef resume;  /* leads to the inner loop */
    ValueVec stored;           /* the addresses of this row's stores, as integers */
} Pairer;

static LLVMValueRef in_this_row(Pairer *b, LLVMValueRef value) {
    bool is_at_hand = !is_in(b->pairing->rows, value);
    vec_each (block, b->pairing->way_in)
        is_at_hand = is_at_hand || LLVMGetInstructionParent(value) == block;
    if (is_at_hand || map_get(&b->early, value))
        return copy_of(&b->early, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        in_this_row(b, LLVMGetOperand(value, i));
    LLVMValueRef copy = emit_clone(&b->e, value);
    remap_operands(&b->early, copy);
    map_put(b->e.plan->arena, &b->early, value, copy);
    return copy;
}

/* Of the next row, whose operands are in `copies`. A load goes on only if this row cannot change
 * what it finds. */
static LLVMValueRef emit_ahead(Pairer *b, Map *copies, LLVMValueRef inst) {
    Emitter *e = &b->e;
    vec_each (store, b->pairing->stores) {
        if (!LLVMIsALoadInst(inst) || !may_overwrite(e->plan, store, inst))
            continue;
        int64_t before = accessed_bytes(e->plan, inst) - 1;
        LLVMValueRef first = BUILD(e, Sub, b->stored.items[store_index], const_count(e, before));
        LLVMValueRef address = BUILD(e, PtrToInt, copy_of(copies, pointer_of(inst)), b->wide);
        LLVMValueRef distance = BUILD(e, Sub, address, first);
        emit_go_on_if(e, emit_at_least(e, distance, before + accessed_bytes(e->plan, store)),
                      b->resume);
    }
    LLVMValueRef copy = emit_clone(e, inst);
    remap_operands(copies, copy);
    map_put(e->plan->arena, copies, inst, copy);
    return copy;
}

static LLVMValueRef in_next_row(Pairer *b, LLVMValueRef value) {
    IrLoop *rows = b->pairing->rows;
    if (!is_in(rows, value) || map_get(&b->next, value))
        return copy_of(&b->next, value);
    if (LLVMIsAPHINode(value)) {
        LLVMValueRef next = in_this_row(b, value_at_latch(rows, value));
        map_put(b->e.plan->arena, &b->next, value, next);
        return next;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        in_next_row(b, LLVMGetOperand(value, i));
    return emit_ahead(b, &b->next, value);
}

static void emit_go_on_along(Pairer *b, LLVMValueRef branch, LLVMValueRef condition,
                             LLVMBasicBlockRef target) {
    Emitter *e = &b->e;
    emit_go_on_if(e, LLVMGetSuccessor(branch, 0) == target ? condition : BUILD(e, Not, condition),
                  b->resume);
}

/* Goes on if there is a next row, and it gets to the inner loop. */
static void emit_way_in(Pairer *b) {
    Emitter *e = &b->e;
    const Pairing *pairing = b->pairing;
    LLVMValueRef again = LLVMGetBasicBlockTerminator(ir_loop_latch(pairing->rows));
    emit_go_on_along(b, again, in_this_row(b, LLVMGetCondition(again)),
                     ir_loop_header(pairing->rows));
    /* A store that this row skips may have no address. */
    vec_each (store, pairing->stores) {
        LLVMValueRef address = BUILD(e, PtrToInt, in_this_row(b, pointer_of(store)), b->wide);
        vec_push(e->plan->arena, &b->stored, BUILD(e, Freeze, address));
    }
    for (unsigned i = 0; i + 1 < pairing->way_in.count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(pairing->way_in.items[i]);
        if (LLVMIsConditional(branch))
            emit_go_on_along(b, branch, in_next_row(b, LLVMGetCondition(branch)),
                             pairing->way_in.items[i + 1]);
    }
}

static void load_phis(Pairer *b, const LLVMValueRef *slots, Map *copies) {
    vec_each (phi, b->pairing->phis)
        map_put(b->e.plan->arena, copies, phi,
                BUILD(&b->e, Load2, LLVMTypeOf(phi), slots[phi_index]));
}

static void store_phis(Pairer *b, const LLVMValueRef *slots, const Map *copies) {
    vec_each (phi, b->pairing->phis)
        LLVMBuildStore(b->e.builder, copy_of(copies, value_at_latch(b->e.plan->loop, phi)),
                       slots[phi_index]);
}

static void emit_joint_loop(Pairer *b, LLVMValueRef trips) {
    Emitter *e = &b->e;
    LLVMBasicBlockRef body = ir_loop_header(e->plan->loop);
    Counter joint = open_counter(e, const_count(e, 0), "weft.two.rows");
    Map own = {0};
    load_phis(b, b->own, &own);
    load_phis(b, b->saved, &b->next);
    each_ir_inst (inst, body) {
        if (LLVMIsAPHINode(inst) || LLVMIsATerminatorInst(inst))
            continue;
        LLVMValueRef copy = emit_clone(e, inst);
        remap_operands(&own, copy);
        map_put(e->plan->arena, &own, inst, copy);
        emit_ahead(b, &b->next, inst);
    }
    store_phis(b, b->own, &own);
    store_phis(b, b->saved, &b->next);
    LLVMValueRef done = BUILD(e, NUWAdd, joint.index, const_count(e, 1));
    LLVMBuildStore(e->builder, done, b->head_start);
    close_counter(e, &joint, done, BUILD(e, ICmp, LLVMIntNE, done, trips), NULL);
    Report *report = report_on_own_loop(e, joint.header);
    if (report)
        report_origin(report, FROM_TWO_ROWS);
}

/* A row that has had a head start is long, so a short one passes just one test. Returns the back
 * edges that are left. */
static LLVMValueRef emit_own_start(Pairer *b, LLVMValueRef back_edges) {
    Emitter *e = &b->e;
    vec_each (phi, b->pairing->phis)
        LLVMBuildStore(e->builder, ir_incoming_value(phi, e->preheader), b->own[phi_index]);
    LLVMBasicBlockRef is_long = emit_block(e, "weft.long");
    LLVMValueRef test = emit_at_least(e, back_edges, FEWEST_JOINT_TRIPS);
    LLVMBuildCondBr(e->builder, test, is_long, b->resume);
    LLVMPositionBuilderAtEnd(e->builder, is_long);

    LLVMValueRef done = BUILD(e, Load2, b->wide, b->head_start);
    LLVMBuildStore(e->builder, const_count(e, 0), b->head_start);
    vec_each (phi, b->pairing->phis) {
        LLVMValueRef saved = BUILD(e, Load2, LLVMTypeOf(phi), b->saved[phi_index]);
        LLVMValueRef first = ir_incoming_value(phi, e->preheader);
        LLVMBuildStore(e->builder, BUILD(e, Select, BUILD(e, IsNull, done), first, saved),
                       b->own[phi_index]);
    }
    return BUILD(e, Sub, back_edges, done);
}

/* Each row keeps its last iteration for the inner loop, which runs at least once. */
static void emit_head_start(Pairer *b, LLVMValueRef back_edges) {
    Emitter *e = &b->e;
    IrLoop *loop = e->plan->loop;
    LLVMValueRef left = emit_own_start(b, back_edges);
    emit_go_on_if(e, emit_at_least(e, left, FEWEST_JOINT_TRIPS), b->resume);
    emit_way_in(b);
    LLVMValueRef trips = emit_umin(e, left, in_next_row(b, back_edges));
    emit_go_on_if(e, emit_at_least(e, trips, FEWEST_JOINT_TRIPS), b->resume);
    each_ir_inst (inst, ir_loop_header(loop))
        for (int i = 0; i < LLVMGetNumOperands(inst); i++)
            if (!is_in(loop, LLVMGetOperand(inst, i)))
                in_next_row(b, LLVMGetOperand(inst, i));
    vec_each (phi, b->pairing->phis)
        LLVMBuildStore(e->builder, copy_of(&b->next, ir_incoming_value(phi, e->preheader)),
                       b->saved[phi_index]);
    emit_joint_loop(b, trips);
    LLVMBuildBr(e->builder, b->resume);
}

static void emit_pairing(Pairer *b, LLVMValueRef back_edges) {
    Emitter *e = &b->e;
    const ValueVec phis = b->pairing->phis;
    LLVMBasicBlockRef outside = only_way_into(e->plan->analyses, ir_loop_header(b->pairing->rows));
    b->head_start = emit_variable(e, const_count(e, 0), outside);
    b->own = NEW_ARRAY(e->plan->arena, LLVMValueRef, phis.count);
    b->saved = NEW_ARRAY(e->plan->arena, LLVMValueRef, phis.count);
    vec_each (phi, phis) {
        b->own[phi_index] = emit_stack_slot(e, LLVMTypeOf(phi), 1);
        b->saved[phi_index] = emit_variable(e, LLVMConstNull(LLVMTypeOf(phi)), outside);
    }
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(e->preheader));
    LLVMPositionBuilderAtEnd(e->builder, e->preheader);
    LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(e->plan->loop));
    b->resume = e->successor = emit_block(e, "weft.resume");
    emit_head_start(b, back_edges);

    LLVMPositionBuilderAtEnd(e->builder, b->resume);
    vec_each (phi, phis) {
        unsigned incoming = ir_incoming_index(phi, e->preheader);
        LLVMSetOperand(phi, incoming, BUILD(e, Load2, LLVMTypeOf(phi), b->own[phi_index]));
        ir_phi_set_incoming_block(phi, incoming, b->resume);
    }
    LLVMBuildBr(e->builder, ir_loop_header(e->plan->loop));
}

static LLVMValueRef in_first_row(Pairer *b, Map *copies, LLVMValueRef value) {
    if (!is_in(b->pairing->rows, value) || map_get(copies, value))
        return copy_of(copies, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        in_first_row(b, copies, LLVMGetOperand(value, i));
    LLVMValueRef copy = emit_clone(&b->e, value);
    remap_operands(copies, copy);
    map_put(b->e.plan->arena, copies, value, copy);
    return copy;
}

/* Rows of a few elements would notice even one more test. An empty row's count means nothing. */
static void set_short_rows_apart(Pairer *b, LLVMValueRef back_edges) {
    enum { SHORTEST = FEWEST_JOINT_TRIPS / 2, LONGEST = 1 << 30 };
    Emitter *e = &b->e;
    IrLoop *rows = b->pairing->rows;
    LLVMBasicBlockRef before = ir_loop_isolate(e->plan->analyses, rows);
    LLVMPositionBuilderBefore(e->builder, LLVMGetBasicBlockTerminator(before));
    Map copies = {0};
    for (LLVMValueRef phi = LLVMGetFirstInstruction(ir_loop_header(rows)); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        map_put(e->plan->arena, &copies, phi, ir_incoming_value(phi, before));
    LLVMValueRef first = BUILD(e, Freeze, in_first_row(b, &copies, back_edges));
    LLVMValueRef excess = BUILD(e, Sub, first, const_count(e, SHORTEST));
    ir_loop_version(e->plan->analyses, rows, emit_at_least(e, excess, LONGEST));
}

static Plan *plan_of(Arena *arena, Analyses *analyses, IrLoop *loop) {
    return plan_new(arena, analyses, evolution_of(analyses, ir_loop_function(loop)), loop);
}

bool has_rows_to_pair(Analyses *analyses, IrLoop *loop, const Request *request) {
    IrLoop *rows = ir_loop_parent(loop);
    if (!rows || ir_loop_block_count(loop) > 1 || is_directed(request) ||
        is_skipped(&request->options, "two-rows") ||
        loop_id_number(ir_loop_id(loop), LOOP_IS_VECTORIZED, 0))
        return false;
    Arena *arena = arena_new();
    Plan *plan = plan_of(arena, analyses, loop);
    bool has_rows = find_pairing(plan) && may_take_unasked(analyses, rows) &&
                    !objection_to_target(plan->function, plan->machine.costs) &&
                    !checks_every_byte(plan->function) && !has_strict_floats(plan);
    arena_free(arena);
    return has_rows;
}

void pair_rows(Analyses *analyses, IrLoop *loop) {
    Arena *arena = arena_new();
    LLVMBasicBlockRef preheader = ir_loop_isolate(analyses, loop);
    Plan *plan = plan_of(arena, analyses, loop);
    Pairer b = {.e = {.plan = plan, .successor = ir_loop_header(loop), .preheader = preheader},
                .pairing = find_pairing(plan),
                .wide = int_type(plan, 64)};
    LLVMValueRef back_edges = NULL;
    if (b.pairing) {
        Scev *count = back_edges_of_loop(plan->evolution, loop).exact;
        back_edges =
            scev_expand(plan->evolution, scev_extend(plan->evolution, count, b.wide, false),
                        LLVMGetBasicBlockTerminator(preheader));
    }
    if (back_edges && is_known_for_next_row(b.pairing, back_edges) &&
        is_known_for_first_row(b.pairing, back_edges)) {
        b.e.builder = LLVMCreateBuilderInContext(plan->context);
        set_short_rows_apart(&b, back_edges);
        emit_pairing(&b, back_edges);
        LLVMDisposeBuilder(b.e.builder);
    }
    analyses_invalidate(analyses, plan->function);
    arena_free(arena);
}
