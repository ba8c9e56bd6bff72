/* The original loop stays, and is the only one that ever fails or ends. But on its way round, it
 * hands many iterations at a time to a copy that has no exits (copy.c):
 *
 *     for (;;) {
 *         one iteration, as in the source
 *         trips = all that are left but the last, or as many as are safe to read for (reach.c)
 *         a round of so many, which stops short of the first that would fail
 *     }
 *
 * Rounds earn credit by their length. Short ones, or a failure that proves harmless, use it up, and
 * the original then runs alone. */
#include "vectorize/exits/exits.h"

#include "bridge/cloning.h"
#include "bridge/diagnostics.h"
#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "options/skipped_passes.h"
#include "report/locations.h"
#include "report/metadata.h"
#include "target/traps.h"
#include "vectorize/choose/levels.h"
#include "vectorize/choose/trials.h"
#include "vectorize/exits/copy.h"
#include "vectorize/exits/reach.h"
#include "vectorize/judge/judge.h"

#include <llvm-c/Target.h>

enum { LEAST_LEFT = 12, USUAL_ROUND = 64, LONGEST_ROUND = 1024 };
enum { LARGE_BODY = 150 }; /* instructions: more vectors at once would only leave longer rests */
enum { FIRST_CREDIT = 64, PRICE_OF_ROUND = 8 }; /* in iterations */
static const double LEAST_GAIN = 1.5;           /* of a round, which pays for what is around it */

/* Valgrind knows where a block ends within its page. This is its documented way to ask whether it
 * is there: rotations that add up to nothing, and after which it alone changes rdx. */
static LLVMValueRef emit_is_unwatched(Round *r) {
    enum { RUNNING_ON_VALGRIND = 0x1001, REQUEST_WORDS = 6 };
    static const char code[] =
        "rolq $$3, %rdi; rolq $$13, %rdi; rolq $$61, %rdi; rolq $$51, %rdi; xchgq %rbx, %rbx";
    static const char constraints[] = "={dx},{ax},0,~{memory},~{flags}";
    LLVMInitializeX86AsmParser(); /* flang has not */
    Emitter *e = &r->e;
    LLVMValueRef request = emit_stack_slot(e, r->wide, REQUEST_WORDS);
    LLVMBuildStore(e->builder, const_count(e, RUNNING_ON_VALGRIND), request);
    LLVMTypeRef type =
        LLVMFunctionType(r->wide, (LLVMTypeRef[]){LLVMTypeOf(request), r->wide}, 2, false);
    LLVMValueRef ask =
        LLVMGetInlineAsm(type, code, sizeof code - 1, constraints, sizeof constraints - 1, true,
                         false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef inputs[] = {request, const_count(e, 0)};
    return BUILD(e, IsNull, BUILD(e, Call2, type, ask, inputs, 2));
}

/* The back edge comes to lead through `turn`, and then `back`. */
static void divert_back_edge(Round *r, LLVMBasicBlockRef latch, LLVMBasicBlockRef turn,
                             LLVMBasicBlockRef back) {
    Emitter *e = &r->e;
    LLVMBasicBlockRef header = r->g->blocks.items[0];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
    each_ir_phi (phi, header) {
        Handed handed = {phi, ir_incoming_value(phi, latch),
                         emit_stack_slot(e, LLVMTypeOf(phi), 1)};
        vec_push(e->plan->arena, &r->handed, handed);
    }
    vec_each (handed, r->handed) {
        LLVMPositionBuilderAtEnd(e->builder, turn);
        LLVMBuildStore(e->builder, handed.next, handed.slot);
        LLVMPositionBuilderAtEnd(e->builder, back);
        unsigned place = ir_incoming_index(handed.phi, latch);
        LLVMSetOperand(handed.phi, place, ir_load_variable(e->builder, handed.slot));
        ir_phi_set_incoming_block(handed.phi, place, back);
    }
    LLVMPositionBuilderAtEnd(e->builder, back);
    /* Were the block empty, LLVM would make a loop of each way into it. */
    ir_build_intrinsic(e->builder, "llvm.sideeffect", NULL, 0, NULL, 0);
    md_attach(LLVMBuildBr(e->builder, header), loop_id_kind(), md_attached(branch, loop_id_kind()));
    md_attach(branch, loop_id_kind(), NULL);
    ir_redirect(branch, header, turn);
}

typedef struct {
    LLVMBasicBlockRef turn, measure, before, after, back;
    LLVMValueRef credit; /* a slot */
} Detour;

/* The iterations that are left, less the last. The copy still has the original's test. */
static LLVMValueRef emit_left(Round *r, const Detour *d, IrLoop *copy) {
    Evolution *evolution = evolution_of(r->e.plan->analyses, r->e.plan->function);
    Scev *count = copy ? back_edges_of_loop(evolution, copy).exact : NULL;
    if (!count || !scev_is_available_before(evolution, count, copy))
        return NULL;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(d->turn);
    LLVMValueRef left = scev_expand(evolution, count, branch);
    LLVMPositionBuilderBefore(r->e.builder, branch);
    return BUILD(&r->e, Freeze, BUILD(&r->e, ZExtOrBitCast, left, r->wide));
}

/* No round will be due again. A loop with none inside would notice the detour, and so goes on in
 * its plain copy. */
static LLVMBasicBlockRef way_without_rounds(const Round *r, const Detour *d) {
    if (!r->plain)
        return d->back;
    LLVMValueRef phi = LLVMGetFirstInstruction(r->plain);
    vec_each (handed, r->handed) {
        ir_add_incoming(phi, handed.next, d->turn);
        phi = LLVMGetNextInstruction(phi);
    }
    return r->plain;
}

static void emit_turn(Round *r, const Detour *d, LLVMValueRef left) {
    Emitter *e = &r->e;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(d->turn));
    LLVMPositionBuilderAtEnd(e->builder, d->turn);
    LLVMValueRef credit = ir_load_variable(e->builder, d->credit);
    LLVMValueRef is_due = BUILD(e, And, emit_at_least(e, left, LEAST_LEFT),
                                BUILD(e, ICmp, LLVMIntSGT, credit, const_count(e, 0)));
    e->successor = d->measure;
    LLVMBasicBlockRef ask = emit_block(e, "weft.ask");
    LLVMBuildCondBr(e->builder, is_due, ask, way_without_rounds(r, d));

    /* Iterations that the source never starts must neither trap nor be seen. */
    LLVMPositionBuilderAtEnd(e->builder, ask);
    LLVMValueRef may_run = build_are_traps_off(e->builder, e->plan->function,
                                               emit_stack_slot(e, int_type(e->plan, 32), 1));
    if (e->plan->machine.is_x86)
        may_run = BUILD(e, And, may_run, emit_is_unwatched(r));
    credit = BUILD(e, Sub, credit, const_count(e, PRICE_OF_ROUND));
    LLVMBuildStore(e->builder, BUILD(e, Select, may_run, credit, const_count(e, 0)), d->credit);
    set_branch_chance(e, LLVMBuildCondBr(e->builder, may_run, d->measure, d->back), 0.99);
}

static void emit_earnings(Round *r, const Detour *d, LLVMValueRef trips, LLVMValueRef done) {
    Emitter *e = &r->e;
    LLVMValueRef credit = BUILD(e, Add, ir_load_variable(e->builder, d->credit), done);
    LLVMValueRef is_whole = BUILD(e, ICmp, LLVMIntEQ, done, trips);
    LLVMBuildStore(e->builder, BUILD(e, Select, is_whole, credit, const_count(e, 0)), d->credit);
    LLVMBuildBr(e->builder, d->back);
}

static Detour lay_out_detour(Round *r, LLVMBasicBlockRef latch) {
    Emitter *e = &r->e;
    Detour d = {.back = LLVMAppendBasicBlockInContext(e->plan->context, e->plan->function, "")};
    LLVMMoveBasicBlockAfter(d.back, latch);
    e->successor = d.back;
    d.turn = emit_block(e, "weft.turn");
    d.measure = emit_block(e, "weft.measure");
    d.before = emit_block(e, "weft.before");
    d.after = emit_block(e, "weft.after");
    d.credit = emit_variable(e, const_count(e, FIRST_CREDIT), r->preheader);
    return d;
}

static void link(Round *r, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMPositionBuilderAtEnd(r->e.builder, from);
    LLVMBuildBr(r->e.builder, to);
}

/* Returns whether the rounds can ever run. The function is valid either way. */
static bool build_rounds(Round *r) {
    Emitter *e = &r->e;
    Plan *plan = e->plan;
    LLVMBasicBlockRef latch = ir_loop_latch(plan->loop);
    LLVMMetadataRef id = ir_loop_id(plan->loop), location = ir_loop_location(plan->loop);
    Detour d = lay_out_detour(r, latch);
    Copied copied = copy_without_exits(r, d.before, d.after);
    LLVMSetCurrentDebugLocation2(e->builder, location);
    divert_back_edge(r, latch, d.turn, d.back);
    link(r, d.turn, d.measure);
    link(r, d.measure, d.before);
    link(r, d.before, r->header);
    link(r, d.after, d.back);

    analyses_invalidate(plan->analyses, plan->function);
    IrLoop *copy = ir_loop_of_block(plan->analyses, r->header);
    bool is_whole = copied.overtaking_tests <= MAX_OVERTAKING_TESTS;
    LLVMValueRef left = is_whole ? emit_left(r, &d, copy) : NULL, none = const_count(e, 0);
    LLVMPositionBuilderBefore(e->builder, LLVMGetBasicBlockTerminator(d.measure));
    LLVMSetCurrentDebugLocation2(e->builder, location);
    e->successor = d.before;
    LLVMValueRef trips =
        emit_safe_trips(r, copy, emit_umin(e, left ?: none, const_count(e, LONGEST_ROUND)));
    LLVMBuildCondBr(e->builder, BUILD(e, IsNotNull, trips ?: none), d.before, d.back);
    emit_turn(r, &d, left ?: none);

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(d.after));
    emit_earnings(r, &d, trips ?: none, close_copy(r, &copied, d.before, d.after, trips ?: none));
    analyses_invalidate(plan->analyses, plan->function);
    ir_loop_set_id(ir_loop_of_block(plan->analyses, latch),
                   loop_id_with(plan->context, id, "llvm.loop.unroll.disable", NULL, 0));
    id = loop_id_with(plan->context, id, LOOP_OPENED, NULL, 0);
    id = loop_id_with(plan->context, id, LOOP_ROUND, NULL, 0);
    if (r->copies.count > LARGE_BODY)
        id = loop_id_with_number(plan->context, id, LOOP_INTERLEAVE_COUNT, 1);
    ir_loop_set_id(ir_loop_of_block(plan->analyses, r->header),
                   loop_id_with_number(plan->context, id, LOOP_TYPICAL_TRIPS, USUAL_ROUND));
    ir_erase_dead_code(plan->analyses, plan->function);
    ir_tidy_function(plan->analyses, plan->function);
    return left && trips;
}

static bool is_forced(const IrLoop *loop) {
    return options_of(ir_loop_function(loop)).vector_lanes > 1;
}

/* A few iterations would notice the detour, so they run in a copy that has none. Returns its
 * header, or null. */
static LLVMBasicBlockRef set_short_runs_apart(Analyses *analyses, IrLoop *loop) {
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(ir_loop_isolate(analyses, loop));
    Evolution *evolution = evolution_of(analyses, ir_loop_function(loop));
    Scev *count = scev_exit_count(evolution, loop, ir_loop_latch(loop));
    if (!count || (scev_kind(count) == SCEV_CONSTANT && ir_loop_child_count(loop) > 0) ||
        !scev_is_available_before(evolution, count, loop))
        return NULL;
    LLVMValueRef back_edges = scev_expand(evolution, count, entry);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(entry));
    LLVMPositionBuilderBefore(builder, entry);
    LLVMValueRef is_short =
        LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildFreeze(builder, back_edges, ""),
                      const_int(LLVMTypeOf(back_edges), LEAST_LEFT), "");
    LLVMDisposeBuilder(builder);
    IrLoop *copy = ir_loop_version(analyses, loop, is_short);
    ir_loop_set_id(copy,
                   loop_id_with(ir_context(back_edges), ir_loop_id(copy), LOOP_REST, NULL, 0));
    return ir_loop_header(copy);
}

/* The result has no header if the loop is not of the kind, or its rounds could never run. */
static Round make_rounds(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMBasicBlockRef plain = set_short_runs_apart(analyses, loop);
    Round r = {.preheader = ir_loop_isolate(analyses, loop),
               .plain = ir_loop_child_count(loop) == 0 ? plain : NULL};
    /* With a block ahead of it, an inner loop that follows the last test can wait for that. */
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        ir_loop_isolate(analyses, ir_loop_child(loop, i));
    r.g = read_guarded_loop(arena, analyses, loop, is_forced(loop));
    if (!r.g)
        return r;
    r.e = (Emitter){.plan = r.g->plan, .builder = LLVMCreateBuilderInContext(r.g->plan->context)};
    r.wide = int_type(r.e.plan, 64);
    if (!build_rounds(&r))
        r.header = NULL;
    LLVMDisposeBuilder(r.e.builder);
    return r;
}

static const char *obstacle_to_round(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMBasicBlockRef header = make_rounds(arena, analyses, loop).header;
    if (!header)
        return "it is not known how far its iterations can safely read ahead";
    loop = ir_loop_of_block(analyses, header);
    Verdict verdict = judge_loop(arena, analyses, loop, read_request(loop));
    if (!is_refused(verdict.plan) && !is_forced(loop))
        compare_levels(&(Levels){.arena = arena, .analyses = analyses}, &verdict);
    if (is_refused(verdict.plan))
        return verdict.plan->refusal.reason;
    return is_forced(loop) || verdict.scalar_cost >= LEAST_GAIN * verdict.candidates.items[0].cost
               ? NULL
               : "vector code would gain too little on this target";
}

bool gains_by_rounds(const Verdict *refused, unsigned *copied) {
    const Plan *plan = refused->plan;
    Analyses *analyses = plan->analyses;
    if (is_directed(&refused->request) || is_skipped(&refused->request.options, "error-exits") ||
        !read_guarded_loop(plan->arena, analyses, refused->loop, is_forced(refused->loop)) ||
        back_edges_of_loop(evolution_of(analyses, plan->function), refused->loop).limit <=
            LEAST_LEFT ||
        !can_afford_copy(plan->function, copied))
        return false;
    LLVMBasicBlockRef header = ir_loop_header(refused->loop);
    LLVMValueRef copy = ir_scratch_copy(plan->function);
    Arena *arena = arena_new();
    const char *obstacle = obstacle_to_round(
        arena, analyses, ir_loop_of_block(analyses, ir_block_in_copy(copy, header)));
    if (obstacle) {
        refused->plan->refusal.reason =
            arena_format(plan->arena, "it has an error exit, and apart from that, %s", obstacle);
        emit_llvm_remark(LLVM_REMARK_ANALYSIS, "weft-vectorize", "Rounds",
                         ir_loop_location(refused->loop), header, plan->refusal.reason);
    }
    arena_free(arena);
    ir_discard_copy(analyses, copy);
    return !obstacle;
}

/* The copy bears the marks of the original. */
static void explain_rounds(Analyses *analyses, const Round *r, LLVMMetadataRef location) {
    LLVMContextRef context = r->e.plan->context;
    unsigned kind = report_mark_kind(context);
    IrLoop *copy = ir_loop_of_block(analyses, r->header);
    Report *report = report_new(context, location, NULL);
    each_loop_block (block, copy)
        if (ir_loop_of_block(analyses, block) == copy)
            set_block_mark(block, kind, report);
    set_header_marks(r->header, kind, report);
    report_origin(report, FROM_ROUNDS, "the iterations ahead of the first that fails");
    report_remark(loop_report(analyses, ir_loop_parent(copy)), RUNS_IN_ROUNDS);
    Report *scout = r->scout ? report_of(header_holder(r->scout)) : NULL;
    if (scout)
        report_set_location(report_origin(scout, FROM_ROUNDS, "a check of their indices"),
                            location);
}

void add_rounds(Analyses *analyses, IrLoop *loop) {
    Arena *arena = arena_new();
    LLVMMetadataRef location = ir_loop_location(loop);
    Round r = make_rounds(arena, analyses, loop);
    if (r.header && report_is_on())
        explain_rounds(analyses, &r, location);
    arena_free(arena);
}
