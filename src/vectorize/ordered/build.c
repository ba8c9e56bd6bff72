/* Build the rounds of a split loop:
 *
 *     restart:  held values; if (few iterations are sure to come) goto scalar
 *     round:    test the hazards that steer;  front;  test the others;  back
 *               if (the front found a rare path) goto stretch
 *               if (enough iterations are left) goto round
 *     scalar:   the original loop, from where the rounds stopped; also if a test fails
 *
 *     stretch:  a copy of the original, for one iteration or a few; goto restart */
#include "vectorize/ordered/build.h"

#include "formats/loop_properties.h"
#include "report/locations.h"
#include "vectorize/emit/calls.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/storage.h"
#include "vectorize/emit/traps.h"
#include "vectorize/math/math.h"
#include "vectorize/ordered/columns.h"
#include "vectorize/ordered/effects.h"
#include "vectorize/ordered/stretches.h"

enum { LONGEST_QUEUE = 1024, LONGEST_BATCH = 256, LONGEST_SKIP = 2048 };
enum { COLUMN_BYTES = 10240, COLUMN_BYTES_WITH_CALLS = 2048 }; /* of stack, for all columns */
enum { COLUMN_SLACK = 16 };                                    /* entries, for whole vectors */
enum { PATIENCE = 16 };        /* rounds in a row that are not worth their while */
enum { STACK_ALIGNMENT = 16 }; /* any more would cost each call of the function */
static bool makes_calls(const Split *split) {
    vec_each (inst, split->body.insts)
        if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && !LLVMIsAIntrinsicInst(inst) &&
            !is_math_call(split->body.plan, inst))
            return true;
    return false;
}

/* A front may work on stale values. And with no store left beside an operation, LLVM may move it
 * out of its branch even in scalar code. */
static bool may_trap_out_of_turn(const Split *split) {
    const Body *body = &split->body;
    bool has_two_exits = split->kind == SPLIT_SKIP && __builtin_popcountll(split->hits) > 1;
    bool may_be_stale = false;
    vec_each (hazard, split->hazards)
        may_be_stale |= !split->extents.items[hazard.load].steers;
    vec_each (inst, body->insts) {
        const Node *node = node_of(body, inst);
        if (LLVMIsAPHINode(inst) || pointer_of(inst) ||
            !(runs_in(&split->front, inst) || split->kind == SPLIT_STRANDS) ||
            (!may_be_stale && always_runs_in(body, node) &&
             !(has_two_exits && node != body->nodes.items)))
            continue;
        if (works_on_floats(inst))
            return true;
    }
    return false;
}

static unsigned round_length(const Split *split) {
    if (split->kind == SPLIT_STRANDS)
        return LONGEST_QUEUE + 1; /* as each leaves its last iteration to scalar code */
    if (split->kind == SPLIT_SKIP)
        return has_back(split) ? LONGEST_SKIP : INT32_MAX;
    unsigned length = split->has_marks             ? MAX_MARKS
                      : split->kind == SPLIT_QUEUE ? LONGEST_QUEUE
                                                   : LONGEST_BATCH;
    unsigned bytes = 0;
    for (unsigned i = 0; i < column_count(split); i++)
        bytes += type_bytes(split->body.plan, column_type(split, i));
    unsigned room = makes_calls(split) ? COLUMN_BYTES_WITH_CALLS : COLUMN_BYTES;
    while ((length + COLUMN_SLACK) * bytes > room && length > COLUMN_SLACK)
        length /= 2;
    return length;
}

static LLVMValueRef emit_has_room(Splitter *b) {
    load_state(b);
    LLVMValueRef room = emit_room(&b->r);
    LLVMBuildStore(b->r.e.builder, room, b->room);
    return emit_at_least(&b->r.e, room, b->terms.least_trips);
}

static void emit_columns(Splitter *b) {
    Emitter *e = &b->r.e;
    const Split *split = b->r.split;
    b->parts.columns = NEW_ARRAY(e->plan->arena, LLVMValueRef, column_count(split));
    for (unsigned i = 0; i < column_count(split); i++) {
        b->parts.columns[i] =
            emit_storage(e, column_type(split, i), round_length(split) + COLUMN_SLACK);
        LLVMSetAlignment(b->parts.columns[i], STACK_ALIGNMENT);
    }
}

/* Where a round goes that fails after its front, which may have set errno for stale values. */
static LLVMBasicBlockRef emit_undoing(Splitter *b, LLVMBasicBlockRef finish) {
    Emitter *e = &b->r.e;
    if (!b->r.split->sets_errno || b->r.split->hazards.count == 0)
        return finish;
    LLVMValueRef address = emit_errno_address(e);
    LLVMValueRef before = BUILD(e, Load2, int_type(e->plan, 32), address);
    LLVMBasicBlockRef here = LLVMGetInsertBlock(e->builder), undo = emit_block(e, "weft.undo");
    LLVMPositionBuilderAtEnd(e->builder, undo);
    LLVMBuildStore(e->builder, before, address);
    LLVMBuildBr(e->builder, finish);
    LLVMPositionBuilderAtEnd(e->builder, here);
    return undo;
}

/* A short loop has one round, so it is its next runs that must learn from that. After many in a row
 * with no good round, the original loop takes the next few hundred in this call of the function. */
static void emit_pause(Splitter *b) {
    Emitter *e = &b->r.e;
    if (!(ir_loop_parent(e->plan->loop) || b->r.split->has_marks) || has_stretches(b->r.split))
        return;
    LLVMTypeRef byte = int_type(e->plan, 8); /* which wraps around at the end of a pause */
    b->bad_runs = emit_variable(e, const_int(byte, 0), LLVMGetEntryBasicBlock(e->plan->function));
    LLVMValueRef runs = BUILD(e, Load2, byte, b->bad_runs);
    LLVMBuildStore(e->builder, BUILD(e, Add, runs, const_int(byte, 1)), b->bad_runs);
    emit_go_on_if(e, BUILD(e, ICmp, LLVMIntULT, runs, const_int(byte, PATIENCE)), b->scalar);
}

/* Returns whether another round may follow. One that has marks is too short to speak for a loop. */
static LLVMValueRef emit_goes_on(Splitter *b, LLVMValueRef was_good, LLVMValueRef has_room) {
    Emitter *e = &b->r.e;
    if (!b->bad_runs)
        return BUILD(e, And, has_room, was_good);
    LLVMTypeRef byte = int_type(e->plan, 8);
    LLVMValueRef runs =
        BUILD(e, Select, was_good, const_int(byte, 0), BUILD(e, Load2, byte, b->bad_runs));
    LLVMBuildStore(e->builder, BUILD(e, Add, runs, BUILD(e, ZExt, has_room, byte)), b->bad_runs);
    return BUILD(e, And, has_room,
                 b->parts.marks ? BUILD(e, ICmp, LLVMIntULT, runs, const_int(byte, PATIENCE))
                                : was_good);
}

/* Hits that all follow each other are foreseen about as well as if no iteration missed. */
static LLVMValueRef emit_has_gaps(Splitter *b, LLVMValueRef trips, LLVMValueRef runs,
                                  LLVMValueRef few) {
    enum { FEWEST_IN_A_ROW = 6 };
    Emitter *e = &b->r.e;
    LLVMValueRef misses = BUILD(e, Sub, trips, runs);
    LLVMValueRef has_misses = BUILD(e, ICmp, LLVMIntUGE, misses, few), marks = b->parts.marks;
    if (!marks)
        return has_misses;
    /* The lowest mark, when added, carries through those that follow it. */
    LLVMValueRef carried = BUILD(e, Add, marks, BUILD(e, And, marks, BUILD(e, Neg, marks)));
    LLVMValueRef has_gap = BUILD(e, IsNotNull, BUILD(e, And, carried, marks));
    LLVMValueRef is_short = BUILD(e, Not, emit_at_least(e, runs, FEWEST_IN_A_ROW));
    return BUILD(e, And, has_misses, BUILD(e, Or, has_gap, is_short));
}

/* A branch that nearly always goes one way costs the original loop nothing. */
static LLVMValueRef emit_was_mixed(Splitter *b, LLVMValueRef trips, LLVMValueRef runs) {
    enum { RARE_SHIFT = 4 };
    Emitter *e = &b->r.e;
    LLVMValueRef rounded = BUILD(e, Add, trips, const_int(b->r.wide, 1 << (RARE_SHIFT - 1)));
    LLVMValueRef few = BUILD(e, LShr, rounded, const_int(b->r.wide, RARE_SHIFT));
    LLVMValueRef was_mixed = const_int(int_type(e->plan, 1), true);
    if (b->terms.yields_if_sparse)
        was_mixed = BUILD(e, ICmp, LLVMIntUGE, runs, few);
    if (b->terms.yields_if_dense)
        was_mixed = BUILD(e, And, emit_has_gaps(b, trips, runs, few), was_mixed);
    return was_mixed;
}

/* Returns how often the back has run. */
static LLVMValueRef emit_front_and_back(Splitter *b, LLVMBasicBlockRef finish) {
    Rounds *r = &b->r;
    Emitter *e = &r->e;
    const Split *split = r->split;
    LLVMBasicBlockRef undo = emit_undoing(b, finish);
    LLVMValueRef runs = emit_front(&b->parts);
    emit_hazard_tests(r, false, b->parts.trips, runs, undo);
    vec_each (phi, split->body.phis)
        if (map_get(&b->parts.results, phi) && map_get(&b->parts.slots, phi))
            LLVMBuildStore(e->builder, map_get(&b->parts.results, phi),
                           map_get(&b->parts.slots, phi));
    if (has_back(split))
        emit_back(&b->parts, runs, b->progress, finish);
    return runs;
}

static void emit_round(Splitter *b, LLVMBasicBlockRef finish) {
    Rounds *r = &b->r;
    Emitter *e = &r->e;
    const Split *split = r->split;
    load_state(b);
    LLVMValueRef trips = b->parts.trips =
        emit_umin(e, BUILD(e, Load2, r->wide, b->room), const_int(r->wide, round_length(split)));
    emit_hazard_tests(r, true, trips, trips, finish);
    vec_each (strand, split->strands)
        b->built.backs[strand_index] = emit_strand(&b->parts, &strand);
    LLVMValueRef runs = split->kind == SPLIT_STRANDS ? trips : emit_front_and_back(b, finish);

    LLVMValueRef finished = split->kind == SPLIT_SKIP ? runs : trips;
    LLVMBuildStore(e->builder, BUILD(e, Add, r->done, finished), b->progress);
    if (split->kind == SPLIT_SKIP) {
        LLVMBasicBlockRef quiet = emit_block(e, "weft.quiet");
        LLVMBuildCondBr(e->builder, BUILD(e, ICmp, LLVMIntEQ, runs, trips), quiet,
                        split->rejoins ? b->stretch_entry : finish);
        LLVMPositionBuilderAtEnd(e->builder, quiet);
    }
    LLVMValueRef was_mixed = emit_was_mixed(b, trips, runs);
    LLVMValueRef again = LLVMBuildCondBr(e->builder, emit_goes_on(b, was_mixed, emit_has_room(b)),
                                         b->built.rounds, finish);
    set_branch_chance(e, again, 0.5);
    mark_vector_loop(e->plan->context, again,
                     loop_id_with(e->plan->context, NULL, LOOP_ROUNDS, NULL, 0));
}

/* Only a short loop would notice a jump, so its way is laid out as the likelier. */
static void emit_rounds(Splitter *b) {
    Emitter *e = &b->r.e;
    bool has_columns = column_count(b->r.split) > 0;
    start_state(b);
    b->scalar = e->successor = emit_block(e, "weft.scalar");
    LLVMBasicBlockRef start = emit_block(e, "weft.split");
    b->built.rounds = emit_block(e, "weft.round");
    LLVMBasicBlockRef finish = e->successor = emit_block(e, "weft.rounds.done");
    LLVMValueRef is_long = BUILD(e, And, emit_has_room(b), b->r.holds);
    set_branch_chance(e, LLVMBuildCondBr(e->builder, is_long, start, b->scalar), 0.45);

    LLVMPositionBuilderAtEnd(e->builder, start);
    emit_pause(b);
    emit_trap_test(e, b->scalar);
    emit_errno_test(e, b->scalar);
    if (has_columns)
        open_storage(e);
    emit_columns(b);
    LLVMBuildBr(e->builder, b->built.rounds);
    LLVMPositionBuilderAtEnd(e->builder, b->built.rounds);
    emit_round(b, finish);
    LLVMPositionBuilderAtEnd(e->builder, finish);
    if (has_columns)
        close_storage(e);
    if (b->r.split->runs_to_end)
        leave_if_done(b);
    if (b->r.split->is_in_place)
        LLVMBuildCondBr(e->builder, emit_has_room(b), b->stretch_entry, b->scalar);
    else
        LLVMBuildBr(e->builder, b->scalar);
    LLVMPositionBuilderAtEnd(e->builder, b->scalar);
    resume_loop(b, ir_loop_header(e->plan->loop), b->preheader);
}

/* If so, entering an unrolled loop would take longer than the iterations do. Arrays that merely
 * might overlap seldom do. */
static bool leaves_little(const Split *split, SplitTerms terms) {
    enum { FEW_TRIPS = 32 };
    return terms.least_trips <= FEW_TRIPS && !has_stretches(split) && !terms.yields_if_dense &&
           !terms.yields_if_sparse;
}

Built build_split(const Split *split, SplitTerms terms) {
    Plan *plan = split->body.plan;
    LLVMBasicBlockRef header = ir_loop_header(plan->loop);
    Splitter b = {.r = {.e = {.plan = plan,
                              .builder = LLVMCreateBuilderInContext(plan->context),
                              .successor = header},
                        .split = split,
                        .wide = int_type(plan, 64)},
                  .parts = {.r = &b.r},
                  .terms = terms,
                  .preheader = only_way_into(plan->analyses, header)};
    Emitter *e = &b.r.e;
    if (has_stretches(split))
        copy_for_stretches(&b);
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(b.preheader);
    LLVMPositionBuilderBefore(e->builder, entry);
    if (emit_ahead_of_loop(&b.r, entry)) {
        e->preheader = b.preheader;
        if (may_trap_out_of_turn(split))
            prepare_trap_test(e);
        LLVMInstructionEraseFromParent(entry);
        LLVMPositionBuilderAtEnd(e->builder, b.preheader);
        LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(plan->loop));
        emit_rounds(&b);
        if (has_stretches(split))
            emit_stretch(&b);
        LLVMMetadataRef id = without_requests(plan->context, ir_loop_id(plan->loop));
        if (leaves_little(split, terms))
            id = loop_id_with(plan->context, id, LOOP_NO_RUNTIME_UNROLLING, NULL, 0);
        ir_loop_set_id(plan->loop, id);
        b.built.front = b.parts.front;
        b.built.backs[0] = b.built.backs[0] ?: b.parts.back;
    }
    LLVMDisposeBuilder(e->builder);
    return b.built;
}
