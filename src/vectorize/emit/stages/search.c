/* Emit the loops of a search.
 *
 *     an iteration or two as they are, so that a search that ends at once prepares nothing
 *     a copy of the scalar loop, for the first steps, which is where most searches end
 *     the vector loop, on aligned blocks
 *     the scalar loop, which repeats the iteration that leaves and computes what is needed after it
 *
 * Lanes past the one that leaves read memory that the program never would. Each block is naturally
 * aligned and holds an element that it does read, so neither the hardware nor Valgrind objects.
 *
 * Sums and other state take in only windows in which no lane leaves. The scalar loop then repeats
 * all of the last one. */
#include "vectorize/emit/stages/search.h"

#include "plan/classes.h"
#include "report/locations.h"
#include "search/steps.h"
#include "vectorize/cost/search.h"
#include "vectorize/emit/carried.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/elements.h"
#include "vectorize/emit/plan.h"
#include "vectorize/emit/stages/first_steps.h"
#include "vectorize/emit/traps.h"

#include <stdlib.h>

typedef struct {
    Emitter *e;
    const Search *search;
    Window window;
    LLVMValueRef start;                 /* the position of the first window */
    LLVMValueRef bounds[MAX_SEARCHED];  /* the lane at which each step ends */
    LLVMValueRef earlier[MAX_SEARCHED]; /* slots: each stream's block that was read last */
    ValueVec state, saved;              /* slots, and what they held as the window began */
    LLVMValueRef stopped_at;            /* a slot: the position that the scalar loop takes */
    LLVMBasicBlockRef stop;
} Searcher;

static bool has_state(const Searcher *s) {
    return s->search->changing_state > 0;
}

/* `least` may be null, for none. */
static LLVMValueRef emit_least(Emitter *e, LLVMValueRef least, ScevVec limits) {
    vec_each (scev, limits) {
        LLVMValueRef limit = scalar_of(e, plan_invariant(e->plan, scev));
        limit = LLVMIsAConstantInt(limit) ? limit : BUILD(e, Freeze, limit);
        least = least ? emit_umin(e, least, limit) : limit;
    }
    return least;
}

static LLVMValueRef emit_lanes_deep(Emitter *e, unsigned stream, LLVMValueRef position) {
    return BUILD(e, UDiv, emit_depth_in_block(e, stream, position),
                 const_count(e, llabs(e->plan->searched.items[stream].stride)));
}

/* Elements that straddle blocks are left to scalar code. */
static void emit_alignment_test(Emitter *e, LLVMBasicBlockRef otherwise) {
    LLVMValueRef astray = const_count(e, 0);
    vec_each (array, e->plan->searched)
        astray = BUILD(e, Or,
                       BUILD(e, URem, emit_depth_in_block(e, array_index, const_count(e, 0)),
                             const_count(e, llabs(array.stride))),
                       astray);
    emit_go_on_if(e, BUILD(e, IsNull, astray), otherwise);
}

static void emit_cuts(Searcher *s) {
    Emitter *e = s->e;
    unsigned last = s->search->streams.count - 1;
    for (unsigned i = 1; i <= last; i++)
        s->bounds[i - 1] = s->window.cuts[i] =
            BUILD(e, And, BUILD(e, Neg, emit_lanes_deep(e, i, s->start)),
                  const_count(e, e->layout.width - 1));
    _Static_assert(MAX_SEARCHED == 3, "one exchange sorts the cuts");
    if (last == 2) {
        LLVMValueRef both = BUILD(e, Add, s->bounds[0], s->bounds[1]);
        s->bounds[0] = emit_umin(e, s->bounds[0], s->bounds[1]);
        s->bounds[1] = BUILD(e, Sub, both, s->bounds[0]);
    }
    s->bounds[last] = const_count(e, e->layout.width);
}

/* The first steps have read an element of each of these blocks. */
static void emit_earlier_blocks(Searcher *s) {
    Emitter *e = s->e;
    LLVMValueRef window_before = BUILD(e, Sub, s->start, const_count(e, e->layout.width));
    vec_each (stream, s->search->streams) {
        if (stream.is_guarded || (stream_index == 0 && stream.trail == 0))
            continue;
        LLVMValueRef cut = s->window.cuts[stream_index] ?: const_count(e, 0);
        LLVMValueRef block = emit_stream_block(e, stream_index, BUILD(e, Add, window_before, cut));
        s->earlier[stream_index] = emit_stack_slot(e, LLVMTypeOf(block), 1);
        LLVMBuildStore(e->builder, block, s->earlier[stream_index]);
    }
}

/* New slots go to the front of the function, which tells the ones that hold the state. */
static void emit_state_start(Searcher *s) {
    Emitter *e = s->e;
    LLVMValueRef newest = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(e->plan->function));
    emit_carried_start(e);
    while ((newest = LLVMGetPreviousInstruction(newest)))
        vec_push(e->plan->arena, &s->state, newest);
    for (unsigned i = 0; i < e->plan->carried.count; i++)
        vec_push(e->plan->arena, &s->state, e->slots[i].scalar);
}

static void restore_state(Searcher *s) {
    vec_each (slot, s->state)
        LLVMBuildStore(s->e->builder, s->saved.items[slot_index], slot);
}

static void emit_probes(Searcher *s, unsigned count) {
    Emitter *e = s->e;
    unsigned spacing = s->search->spacing;
    Stepper stepper = stepper_at(e);
    LLVMValueRef position = BUILD(e, Add, e->first, s->window.from);
    LLVMValueRef iteration = BUILD(e, UDiv, BUILD(e, Add, position, const_count(e, spacing - 1)),
                                   const_count(e, spacing));
    for (unsigned i = 0; i < count; i++)
        build_probe(&stepper, BUILD(e, Add, iteration, const_count(e, i)), s->stop);
}

/* The lanes that are iterations. Where those are spaced out, the others hold other fields. */
static LLVMValueRef emit_pattern(Searcher *s) {
    Emitter *e = s->e;
    unsigned pitch = s->search->pitch;
    uint64_t pattern = 0;
    for (unsigned lane = 0; lane < 64; lane += pitch)
        pattern |= UINT64_C(1) << lane;
    LLVMValueRef position = e->layout.width % pitch == 0 ? s->start : e->first;
    return BUILD(e, LShr, const_count(e, (int64_t)pattern),
                 BUILD(e, URem, position, const_count(e, pitch)));
}

static LLVMValueRef emit_bit(Emitter *e, LLVMValueRef lane) {
    return BUILD(e, Shl, const_count(e, 1), lane);
}

/* State is built up from the first lane, so it needs the lanes of earlier steps too. */
static void emit_other_block(Searcher *s, unsigned stream, bool is_last) {
    Emitter *e = s->e;
    LLVMValueRef cut = s->window.cuts[stream],
                 earlier = ir_load_variable(e->builder, s->earlier[stream]);
    LLVMValueRef block = emit_stream_block(
        e, stream, is_last ? BUILD(e, Add, e->first, cut) : emit_block_position(e, stream));
    if (is_last)
        LLVMBuildStore(e->builder, block, s->earlier[stream]);
    if (has_state(s)) {
        LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(block));
        LLVMValueRef is_earlier = BUILD(e, ICmp, LLVMIntSLT, lane_steps(e, type, 0, 1),
                                        emit_splat(e, BUILD(e, TruncOrBitCast, cut, type)));
        block = BUILD(e, Select, is_earlier, earlier, block);
    }
    s->window.blocks[stream] = block;
}

static void emit_first_blocks(Searcher *s) {
    Emitter *e = s->e;
    Window *window = &s->window;
    emit_probes(s, s->search->streams.items[0].probes);
    window->blocks[0] = emit_stream_block(e, 0, e->first);
    for (unsigned i = 1; i < s->search->streams.count; i++)
        window->blocks[i] = s->earlier[i] ? ir_load_variable(e->builder, s->earlier[i]) : NULL;
    if (s->earlier[0]) {
        window->before = ir_load_variable(e->builder, s->earlier[0]);
        LLVMBuildStore(e->builder, window->blocks[0], s->earlier[0]);
    }
}

static void emit_test(Searcher *s) {
    Emitter *e = s->e;
    emit_plan(e, &(EmittedLoopVec){0});
    LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(e->plan->loop));
    LLVMValueRef bits = emit_tested_bits(e, e->leaves);
    LLVMBasicBlockRef found =
        LLVMInsertBasicBlockInContext(e->plan->context, s->stop, "weft.found");
    emit_go_on_if(e, BUILD(e, IsNull, bits), found);
    LLVMBasicBlockRef stays = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderAtEnd(e->builder, found);
    LLVMValueRef lane = s->window.is_mirrored ? BUILD(e, Sub, const_count(e, e->layout.width - 1),
                                                      emit_last_set(e, bits))
                                              : emit_first_set(e, bits);
    if (!has_state(s))
        LLVMBuildStore(e->builder, BUILD(e, Add, e->first, lane), s->stopped_at);
    LLVMBuildBr(e->builder, s->stop);
    LLVMPositionBuilderAtEnd(e->builder, stays);
}

/* Lanes that only test their own elements may be in any order. */
static bool can_mirror(const Searcher *s) {
    const Search *search = s->search;
    return !uses_counters(s->e->plan) && search->streams.count == 1 &&
           search->streams.items[0].stride < 0 && search->streams.items[0].trail == 0 &&
           !has_state(s) && search->pitch == 1;
}

static void emit_window(Searcher *s) {
    Emitter *e = s->e;
    Window *window = &s->window;
    unsigned steps = s->search->streams.count;
    for (unsigned step = 0; step < steps; step++) {
        window->from = step == 0 ? const_count(e, 0) : s->bounds[step - 1];
        window->tested =
            BUILD(e, And, BUILD(e, Sub, emit_bit(e, s->bounds[step]), emit_bit(e, window->from)),
                  emit_pattern(s));
        if (step == 0) {
            emit_first_blocks(s);
        } else {
            restore_state(s);
            emit_probes(s, most_probes(s->search, 1));
        }
        for (unsigned i = 1; step > 0 && i < steps; i++)
            if (s->earlier[i])
                emit_other_block(s, i, step == steps - 1);
        emit_test(s);
    }
}

/* Every iteration that a window tests or probes, or that a block is read for, must be a trip. The
 * trips are more than the first steps, and so more than this margin. */
static LLVMValueRef emit_last_start(Searcher *s, LLVMValueRef trips) {
    Emitter *e = s->e;
    int64_t spacing = s->search->spacing;
    bool is_spaced = s->search->pitch > 1;
    int64_t margin = e->layout.width + (most_probes(s->search, 0) + is_spaced) * spacing;
    if (spacing > 1)
        trips = emit_umin(e, trips, const_count(e, LONGEST_SEARCH));
    return BUILD(e, Sub, BUILD(e, Mul, trips, const_count(e, spacing)), const_count(e, margin));
}

static LLVMBasicBlockRef emit_windows(Searcher *s, LLVMValueRef trips) {
    Emitter *e = s->e;
    LLVMValueRef last_start = trips ? emit_last_start(s, trips) : NULL;
    LLVMBasicBlockRef successor = e->successor, before = LLVMGetInsertBlock(e->builder);
    e->successor = s->stop = emit_block(e, "weft.stop");
    LLVMBasicBlockRef header = emit_block(e, "weft.search");
    LLVMBuildBr(e->builder, header);
    LLVMPositionBuilderAtEnd(e->builder, header);
    LLVMValueRef index = e->first = LLVMBuildPhi(e->builder, LLVMTypeOf(s->start), "weft.index");
    vec_each (slot, s->state)
        vec_push(e->plan->arena, &s->saved, ir_load_variable(e->builder, slot));
    LLVMBuildStore(e->builder, index, s->stopped_at);
    unsigned together = windows_together(e->plan, e->layout);
    LLVMValueRef last = BUILD(e, NUWAdd, index, const_count(e, (together - 1) * e->layout.width));
    if (last_start)
        emit_go_on_if(e, BUILD(e, ICmp, LLVMIntULE, last, last_start), s->stop);
    for (unsigned i = 0; i < together; i++) {
        emit_window(s);
        e->first = BUILD(e, NUWAdd, index, const_count(e, (i + 1) * e->layout.width));
    }
    LLVMAddIncoming(index, (LLVMValueRef[]){s->start, e->first},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(e->builder)}, 2);
    mark_vector_loop(e->plan->context, LLVMBuildBr(e->builder, header), ir_loop_id(e->plan->loop));
    LLVMPositionBuilderAtEnd(e->builder, s->stop);
    e->successor = successor;
    return header;
}

/* Leaves all as the scalar loop would have it, at the start of the iteration that it takes. */
static void emit_handover(Searcher *s, LLVMValueRef progress) {
    Emitter *e = s->e;
    restore_state(s);
    emit_carried_end(e);
    LLVMValueRef iteration = BUILD(e, UDiv, ir_load_variable(e->builder, s->stopped_at),
                                   const_count(e, s->search->spacing));
    Stepper stepper = stepper_at(e);
    vec_each (carried, e->plan->carried)
        vec_each (echo, s->search->echoes)
            if (carried.phi == echo)
                LLVMBuildStore(e->builder, build_echo(&stepper, echo, iteration),
                               e->slots[carried_index].scalar);
    build_stores(&stepper, BUILD(e, Sub, iteration, const_count(e, 1)));
    LLVMBuildStore(e->builder, iteration, progress);
}

/* Returns how many there are. With state, no iteration may be run twice, so they go on to the
 * start of a block. Otherwise the vectors step back to one. */
static LLVMValueRef emit_first_steps(Searcher *s, Map values) {
    Emitter *e = s->e;
    LLVMValueRef steps = const_count(e, first_steps_of_search(e->plan, e->layout));
    emit_steps(e, const_count(e, opening_steps(s->search)), steps, steps_together(s->search),
               &values);
    if (!has_state(s))
        return steps;
    LLVMValueRef aligned = BUILD(e, Sub, BUILD(e, Add, steps, const_count(e, e->layout.width)),
                                 emit_lanes_deep(e, 0, steps));
    emit_steps(e, steps, aligned, 1, &values);
    return aligned;
}

static LLVMValueRef emit_first_position(Searcher *s, LLVMValueRef steps) {
    Emitter *e = s->e;
    if (has_state(s))
        return steps;
    LLVMValueRef position =
        BUILD(e, Mul, BUILD(e, Sub, steps, const_count(e, 1)), const_count(e, s->search->spacing));
    return BUILD(e, Sub, position, emit_lanes_deep(e, 0, position));
}

/* A search that ends at once would notice a jump, and its bound is mostly far away. */
static void emit_length_test(Emitter *e, LLVMValueRef trips, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef is_long = emit_block(e, "weft.long");
    LLVMValueRef test = emit_at_least(e, trips, least_trips_of_search(e->plan, e->layout));
    set_branch_chance(e, LLVMBuildCondBr(e->builder, test, is_long, otherwise), 0.9);
    LLVMPositionBuilderAtEnd(e->builder, is_long);
}

LLVMBasicBlockRef emit_search(Emitter *e, LLVMValueRef progress) {
    Plan *plan = e->plan;
    Searcher s = {e, plan->search, .stopped_at = emit_stack_slot(e, int_type(plan, 64), 1)};
    LLVMBasicBlockRef successor = e->successor, after = e->successor = emit_block(e, "weft.next");
    Map values = emit_opening(e, progress);
    e->window = &s.window;
    emit_starts(e);
    LLVMValueRef trips = emit_least(e, NULL, s.search->counts);
    if (trips)
        emit_length_test(e, trips, after);
    LLVMValueRef steps = emit_first_steps(&s, values);
    LLVMBuildStore(e->builder, steps, progress);
    emit_trap_test(e, after);
    emit_alignment_test(e, after);
    trips = emit_least(e, trips, s.search->limits);
    if (s.search->limits.count > 0)
        emit_go_on_if(e, BUILD(e, ICmp, LLVMIntUGT, trips, steps), after);

    s.window.is_mirrored = can_mirror(&s);
    s.start = emit_first_position(&s, steps);
    emit_cuts(&s);
    emit_earlier_blocks(&s);
    s.window.classes = NEW_ARRAY(plan->arena, LLVMValueRef, plan->classes.count);
    vec_each (test, plan->classes)
        s.window.classes[test_index] = build_class(plan, e->builder, test);
    emit_state_start(&s);
    LLVMBasicBlockRef header = emit_windows(&s, trips);
    emit_handover(&s, progress);
    e->window = NULL;
    LLVMBuildBr(e->builder, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
    e->successor = successor;
    return header;
}
