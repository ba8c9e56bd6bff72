/* Emit the winning candidate around the original loop:
 *
 *     preheader:  if (the loop is short, or traps are on, or a run-time check fails) goto scalar
 *                 first stage; second stage
 *                 if (all iterations are done) goto exit
 *     scalar:     the original loop, from where the stages stopped
 *     exit:
 */
#include "vectorize/emit/stages/loop.h"

#include "bridge/ir.h"
#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "report/locations.h"
#include "shelf/shelf.h"
#include "vectorize/emit/calls.h"
#include "vectorize/emit/checks.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/occupancy.h"
#include "vectorize/emit/stages/borrow.h"
#include "vectorize/emit/stages/jam.h"
#include "vectorize/emit/stages/search.h"
#include "vectorize/emit/stages/stage.h"
#include "vectorize/emit/traps.h"

struct Skeleton {
    Emitter e;
    const Candidate *candidate;
    const Dependences *dependences;
    LLVMTypeRef counter_type;
    LLVMBasicBlockRef preheader;
    LLVMValueRef trips; /* that the stages may run */
    LLVMValueRef done;  /* a slot: how many they have */
    Map invariants;
    JamEmitter jammer;
    Emission emission;
};

static void expand(Skeleton *s, Evolution *evolution, Scev *scev) {
    if (!map_get(&s->invariants, scev))
        map_put(s->e.plan->arena, &s->invariants, scev,
                scev_expand(evolution, scev, LLVMGetBasicBlockTerminator(s->preheader)));
}

static void expand_for(Skeleton *s, const Plan *plan) {
    vec_each (invariant, plan->invariants)
        expand(s, plan->evolution, invariant->scev);
}

static void expand_for_checks(Skeleton *s, const Dependences *dependences) {
    ScevVec inputs = inputs_of_checks(dependences->nest, dependences->checks);
    vec_each (scev, inputs)
        expand(s, dependences->nest->evolution, scev);
}

/* This needs LLVM's analyses, so it comes before the graph changes. */
static void expand_invariants(Skeleton *s) {
    expand(s, s->e.plan->evolution, s->e.plan->back_edges);
    if (s->candidate->entry.inner_back_edges)
        expand(s, s->e.plan->evolution, s->candidate->entry.inner_back_edges);
    for (unsigned i = 0; i < s->candidate->stage_count; i++) {
        const Compaction *compaction = s->candidate->stages[i].compaction;
        expand_for(s, s->candidate->stages[i].plan);
        if (compaction) {
            expand_for(s, compaction->start);
            expand_for(s, compaction->resume);
            expand_for(s, compaction->finish);
        }
    }
    expand_for_checks(s, s->dependences);
    vec_each (area, s->dependences->scratch.areas)
        expand(s, s->e.plan->evolution, area->size);
}

static JamEmitter expand_for_jam(Skeleton *s, const Jam *jam) {
    expand_for(s, jam->stage.plan);
    expand_for_checks(s, jam->between_rows);
    expand_for_checks(s, jam->within_row);
    return prepare_jam(&s->e, jam, s->preheader);
}

enum { LONG_TRIPS = 24 }; /* of an inner loop that is not light */

LLVMValueRef build_is_long_enough(LLVMBuilderRef builder, const Entry *entry, LLVMValueRef trips,
                                  LLVMValueRef inner_back_edges) {
    LLVMTypeRef type = LLVMTypeOf(trips);
    LLVMValueRef least = const_int(type, entry->least_trips);
    if (inner_back_edges) {
        LLVMValueRef is_light =
            LLVMBuildICmp(builder, LLVMIntULT, inner_back_edges, const_int(type, LONG_TRIPS), "");
        least = LLVMBuildSelect(builder, is_light, const_int(type, entry->least_light_trips), least,
                                "");
    }
    return LLVMBuildICmp(builder, LLVMIntUGE, trips, least, "");
}

/* The shortest loops leave after one compare. */
static void emit_length_test(Skeleton *s, LLVMBasicBlockRef scalar) {
    Emitter *e = &s->e;
    const Entry *entry = &s->candidate->entry;
    if (entry->least_trips > 1) {
        /* Only a short loop would notice a jump, so its way is laid out as the likelier. */
        double chance = 0.45;
        LLVMBasicBlockRef is_long = emit_block(e, "weft.long");
        LLVMValueRef test = build_is_long_enough(e->builder, entry, s->trips, NULL);
        set_branch_chance(e, LLVMBuildCondBr(e->builder, test, is_long, scalar), chance);
        LLVMPositionBuilderAtEnd(e->builder, is_long);
    }
    if (!entry->inner_back_edges)
        return;
    LLVMValueRef inner = BUILD(e, Freeze, map_get(&s->invariants, entry->inner_back_edges));
    inner = BUILD(e, ZExtOrBitCast, inner, s->counter_type);
    emit_go_on_if(e, build_is_long_enough(e->builder, entry, s->trips, inner), scalar);
}

/* Rows that are shorter than the first stage are also nearer to each other than it would allow. */
static LanesAtOnce emit_lanes_at_once(Skeleton *s) {
    const Stage *first = &s->candidate->stages[0], *last = first + s->candidate->stage_count - 1;
    if (first->compaction)
        return (LanesAtOnce){.most = first->compaction->chunk};
    LanesAtOnce lanes = {lanes_of(first->layout), NULL, lanes_of(last->layout)};
    if (first->kind != STAGE_MASKED && lanes.if_short < lanes.most && !last->compaction)
        lanes.is_short =
            BUILD(&s->e, ICmp, LLVMIntULT, s->trips, const_int(s->counter_type, lanes.most));
    return lanes;
}

/* The cheapest come first. A search asks about traps only once it has gone on for a while. */
static void emit_tests(Skeleton *s, LLVMBasicBlockRef scalar) {
    Emitter *e = &s->e;
    emit_length_test(s, scalar);
    if (s->candidate->entry.occupancy)
        emit_pause(e, s->candidate->entry.occupancy, s->trips, scalar);
    if (e->plan->searched.count == 0)
        emit_trap_test(e, scalar);
    emit_errno_test(e, scalar);
    emit_checks(e, s->dependences, emit_lanes_at_once(s), scalar);
}

static void emit_initial_state(Skeleton *s) {
    Emitter *e = &s->e;
    Plan *plan = e->plan;
    LLVMValueRef back_edges = map_get(&s->invariants, plan->back_edges);
    s->trips = LLVMBuildAdd(e->builder, BUILD(e, ZExtOrBitCast, back_edges, s->counter_type),
                            const_int(s->counter_type, plan->ends_at_latch), "weft.trips");
    s->done = emit_stack_slot(e, s->counter_type, 1);
    LLVMBuildStore(e->builder, const_int(s->counter_type, 0), s->done);

    e->slots = NEW_ARRAY(plan->arena, CarriedSlots, plan->carried.count);
    vec_each (carried, plan->carried) {
        LLVMValueRef slot = e->slots[carried_index].scalar = emit_stack_slot(e, carried.type, 1);
        if (carried.phi)
            LLVMBuildStore(e->builder, ir_incoming_value(carried.phi, s->preheader), slot);
    }
}

static void add_stage(Skeleton *s, const Stage *stage, unsigned index) {
    EmittedLoopVec *inner_loops = &s->emission.inner_loops;
    unsigned known = inner_loops->count;
    s->emission.stage_headers[index] = emit_stage(&s->e, stage, s->trips, s->done, inner_loops);
    for (; known < inner_loops->count; known++)
        inner_loops->items[known].stage = index;
}

/* After a watch has gone off, the next stage would only meet the same overlap. */
static void leave_if_stopped_short(Skeleton *s, LLVMBasicBlockRef scalar) {
    Emitter *e = &s->e;
    LLVMValueRef left = BUILD(e, Sub, s->trips, BUILD(e, Load2, s->counter_type, s->done));
    emit_go_on_if(e,
                  BUILD(e, ICmp, LLVMIntULT, left, const_int(s->counter_type, lanes_of(e->layout))),
                  scalar);
}

static LLVMValueRef load_scalar(Emitter *e, unsigned index) {
    LLVMTypeRef type = e->plan->carried.items[index].type;
    LLVMValueRef value = BUILD(e, Load2, type, e->slots[index].scalar);
    bool was_frozen = LLVMIsAFreezeInst(e->plan->carried.items[index].result);
    return was_frozen ? BUILD(e, Freeze, value) : value;
}

/* If so, entering an unrolled loop would take longer than the iterations do. */
static bool is_scalar_loop_short(const Skeleton *s) {
    enum { FEW_TRIPS = 16 };
    return s->dependences->checks.count == 0 && s->candidate->entry.least_trips <= FEW_TRIPS &&
           !s->candidate->entry.occupancy && !s->e.plan->is_watchful &&
           s->e.plan->searched.count == 0;
}

static void resume_scalar_loop(Skeleton *s, LLVMBasicBlockRef from) {
    Emitter *e = &s->e;
    LLVMPositionBuilderAtEnd(e->builder, from);
    vec_each (carried, e->plan->carried) {
        if (!carried.phi)
            continue;
        LLVMValueRef value = load_scalar(e, carried_index);
        if (carried.kind == CARRIED_INDUCTION)
            value = emit_induction(e, value, scalar_of(e, carried.step),
                                   BUILD(e, Load2, s->counter_type, s->done));
        unsigned incoming = ir_incoming_index(carried.phi, s->preheader);
        LLVMSetOperand(carried.phi, incoming, value);
        ir_phi_set_incoming_block(carried.phi, incoming, from);
    }
    LLVMBuildBr(e->builder, ir_loop_header(e->plan->loop));
    LLVMMetadataRef id = without_requests(e->plan->context, ir_loop_id(e->plan->loop));
    if (is_scalar_loop_short(s))
        id = loop_id_with(e->plan->context, id, LOOP_NO_RUNTIME_UNROLLING, NULL, 0);
    ir_loop_set_id(e->plan->loop, id);
}

static LLVMValueRef emit_result(Emitter *e, LLVMValueRef original) {
    if (!is_in_loop(e->plan, original))
        return original;
    vec_each (carried, e->plan->carried)
        if (carried.result == original)
            return load_scalar(e, carried_index);
    /* Isolating the loop has put a phi between an inner loop's value and its use. */
    return emit_result(e, LLVMGetIncomingValue(original, 0));
}

static void skip_scalar_loop(Skeleton *s, LLVMBasicBlockRef from) {
    Emitter *e = &s->e;
    LLVMBasicBlockRef latch = ir_loop_latch(e->plan->loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
    LLVMBasicBlockRef exit =
        LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == ir_loop_header(e->plan->loop));
    LLVMPositionBuilderAtEnd(e->builder, from);
    each_ir_phi (phi, exit) {
        LLVMValueRef value = emit_result(e, ir_incoming_value(phi, latch));
        ir_add_incoming(phi, value, from);
    }
    LLVMBuildBr(e->builder, exit);
}

/* Then the scalar loop always starts at the beginning, and LLVM makes of it what it would have. */
static bool leaves_no_remainder(const Skeleton *s) {
    const Stage *last = &s->candidate->stages[s->candidate->stage_count - 1];
    const Entry *entry = &s->candidate->entry;
    return (last->kind == STAGE_MASKED && !last->plan->is_watchful) ||
           (last->kind == STAGE_OVERLAPPING && entry->least_trips >= lanes_of(last->layout) &&
            !entry->occupancy && s->e.plan->searched.count == 0);
}

static void emit_ending(Skeleton *s, LLVMBasicBlockRef scalar) {
    Emitter *e = &s->e;
    if (!e->plan->ends_at_latch) {
        LLVMBuildBr(e->builder, scalar);
    } else if (leaves_no_remainder(s)) {
        skip_scalar_loop(s, LLVMGetInsertBlock(e->builder));
    } else {
        LLVMBasicBlockRef complete = emit_block(e, "weft.complete");
        LLVMValueRef done = BUILD(e, Load2, s->counter_type, s->done);
        LLVMBuildCondBr(e->builder, BUILD(e, ICmp, LLVMIntEQ, done, s->trips), complete, scalar);
        skip_scalar_loop(s, complete);
    }
    resume_scalar_loop(s, scalar);
}

Skeleton *prepare_emission(const Candidate *candidate, const Jam *jam,
                           const Dependences *dependences) {
    Plan *plan = candidate->stages[0].plan;
    Skeleton *s = NEW(plan->arena, Skeleton);
    *s = (Skeleton){.candidate = candidate, .dependences = dependences};
    Emitter *e = &s->e;
    *e = (Emitter){.plan = plan,
                   .layout = candidate->stages[0].layout,
                   .builder = LLVMCreateBuilderInContext(plan->context),
                   .successor = ir_loop_header(plan->loop),
                   .invariants = &s->invariants};
    s->counter_type = int_type(plan, 64);
    e->preheader = s->preheader = ir_loop_isolate(plan->analyses, plan->loop);
    expand_invariants(s);
    if (candidate->entry.tests_traps)
        prepare_trap_test(e);
    if (jam)
        s->jammer = expand_for_jam(s, jam);
    return s;
}

Emission emit_prepared(Skeleton *s) {
    Emitter *e = &s->e;
    Plan *plan = e->plan;
    const Candidate *candidate = s->candidate;
    const Jam *jam = s->jammer.jam;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(s->preheader));
    LLVMPositionBuilderAtEnd(e->builder, s->preheader);
    LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(plan->loop));
    emit_initial_state(s);
    LLVMBasicBlockRef scalar = e->successor = emit_block(e, "weft.scalar");
    if (jam)
        emit_jam_shortcut(e, &s->jammer, s->done, s->trips);
    emit_tests(s, scalar);
    LLVMValueRef borrowed = emit_borrow(e, &s->dependences->scratch, candidate, scalar);
    if (jam) {
        emit_jam_start(e, &s->jammer);
        add_stage(s, &jam->stage, JAMMED_STAGE);
        emit_jam_end(e, &s->jammer);
    }
    if (plan->searched.count > 0)
        s->emission.stage_headers[0] = emit_search(e, s->done);
    for (unsigned i = 0; plan->searched.count == 0 && i < candidate->stage_count; i++) {
        add_stage(s, &candidate->stages[i], i);
        if (e->occupancy)
            emit_giving_up(e, s->done, s->trips, emit_way_out(e, borrowed, scalar));
        if (plan->is_watchful && i + 1 < candidate->stage_count)
            leave_if_stopped_short(s, scalar);
    }
    e->plan = plan;
    if (borrowed)
        build_give_back(e->builder, borrowed);
    emit_ending(s, scalar);
    LLVMDisposeBuilder(e->builder);
    return s->emission;
}
