/*     for (; i < n; i++) {                    do {
 *         if (end == limit) grow();    =>         one iteration as it was
 *         *end++ = f(i);                          for (min(limit - end, n - i - 1) trips)
 *     }                                               *end++ = f(i++);
 *                                             } while (many iterations are left)
 *                                             the rest as it was
 *
 * The inner loop is a copy without the calls. It never runs an iteration that would make one, nor
 * the last, so only the source's code grows anything, throws or ends. That code also comes first,
 * since a limit may be unset until its first call. */
#include "vectorize/steady/room.h"

#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "report/report.h"
#include "vectorize/pass/request.h"
#include "vectorize/steady/rare_calls.h"
#include "vectorize/steady/registers.h"

enum { MAX_BLOCKS = 48, LEAST_LEFT = 12, LEAST_TRIPS = 4, USUAL_RUN = 64 };

bool calls_when_full(Arena *arena, Analyses *analyses, IrLoop *loop) {
    LLVMBasicBlockRef way_in = only_way_into(analyses, ir_loop_header(loop)),
                      latch = ir_loop_latch(loop);
    if (ir_loop_block_count(loop) > MAX_BLOCKS || !latch || !exit_from(loop, latch) || !way_in ||
        !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(latch)) ||
        !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(way_in)) ||
        find_position_tests(arena, analyses, loop).count == 0)
        return false;
    Request request = read_request(loop);
    return !is_directed(&request);
}

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef header, latch; /* of the copy */
    PositionTestVec tests;           /* in it */
    LLVMBasicBlockRef round;         /* on the source's back edge: it may leave for the rest */
    LLVMBasicBlockRef fork;          /* next: enters the copy, or skips it */
} Runs;

static void replace_terminator(Runs *r, LLVMBasicBlockRef block, LLVMBasicBlockRef target) {
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(r->builder, block);
    LLVMBuildBr(r->builder, target);
}

/* A constant would let scalar evolution prove anything of what lies behind it. */
static void branch_undecided(Runs *r, LLVMBasicBlockRef block, LLVMBasicBlockRef yes,
                             LLVMBasicBlockRef no) {
    LLVMPositionBuilderAtEnd(r->builder, block);
    LLVMTypeRef flag = LLVMInt1TypeInContext(ir_context(LLVMBasicBlockAsValue(block)));
    LLVMBuildCondBr(r->builder, LLVMBuildFreeze(r->builder, LLVMGetPoison(flag), ""), yes, no);
}

/* The exit's phis lose their entries for the copy along with a block that nothing reaches. */
static void end_copy_at(Runs *r, LLVMBasicBlockRef exit, LLVMBasicBlockRef body) {
    LLVMBasicBlockRef nowhere =
        LLVMInsertBasicBlockInContext(ir_context(LLVMBasicBlockAsValue(exit)), exit, "");
    LLVMPositionBuilderAtEnd(r->builder, nowhere);
    LLVMBuildBr(r->builder, exit);
    each_ir_phi (phi, exit)
        ir_phi_set_incoming_block(phi, ir_incoming_index(phi, r->latch), nowhere);
    ir_redirect(LLVMGetBasicBlockTerminator(r->latch), exit, body);
}

/* The three loops start side by side, behind the branches of two versionings. */
static void nest_copies(Runs *r, IrLoop *loop, IrLoop *copy, IrLoop *rest) {
    LLVMBasicBlockRef body = ir_loop_header(loop), latch = ir_loop_latch(loop);
    LLVMBasicBlockRef to_body = only_way_into(r->analyses, body),
                      to_copy = only_way_into(r->analyses, r->header),
                      to_rest = only_way_into(r->analyses, ir_loop_header(rest));
    LLVMBasicBlockRef start = only_way_into(r->analyses, to_rest), exit = exit_from(copy, r->latch);
    replace_terminator(r, only_way_into(r->analyses, to_body), to_body);
    LLVMContextRef context = ir_context(ir_loop_function(loop));
    r->round = LLVMInsertBasicBlockInContext(context, to_copy, "weft.round");
    r->fork = LLVMInsertBasicBlockInContext(context, to_copy, "weft.room");
    LLVMValueRef in_copy = LLVMGetFirstInstruction(r->header),
                 in_rest = LLVMGetFirstInstruction(ir_loop_header(rest));
    each_ir_phi (phi, body) {
        LLVMValueRef next = ir_incoming_value(phi, latch);
        LLVMSetOperand(in_copy, ir_incoming_index(in_copy, to_copy), next);
        LLVMPositionBuilderBefore(r->builder, LLVMGetBasicBlockTerminator(to_rest));
        LLVMValueRef either = LLVMBuildPhi(r->builder, LLVMTypeOf(phi), "");
        ir_add_incoming(either, ir_incoming_value(in_rest, to_rest), start);
        ir_add_incoming(either, next, r->round);
        LLVMSetOperand(in_rest, ir_incoming_index(in_rest, to_rest), either);
        ir_phi_set_incoming_block(phi, ir_incoming_index(phi, latch), r->fork);
        ir_add_incoming(phi, ir_incoming_value(in_copy, r->latch), r->latch);
        in_copy = LLVMGetNextInstruction(in_copy);
        in_rest = LLVMGetNextInstruction(in_rest);
    }
    branch_undecided(r, r->round, to_rest, r->fork);
    branch_undecided(r, r->fork, to_copy, body);
    ir_redirect(LLVMGetBasicBlockTerminator(latch), body, r->round);
    end_copy_at(r, exit, body);
}

static IrLoop *copy_of(const Runs *r) {
    return ir_loop_of_block(r->analyses, r->header);
}

/* A limit then stays the same, and a position moves steadily. Each round gets as far as the first
 * test. */
static void drop_calls(Runs *r) {
    IrBlockVec tested = {0};
    vec_each (test, r->tests) {
        vec_push(r->arena, &tested, LLVMGetInstructionParent(test.branch));
        replace_terminator(r, vec_last(tested), LLVMGetSuccessor(test.branch, test.usual));
    }
    ir_remove_unreachable_blocks(r->analyses, LLVMGetBasicBlockParent(r->header));
    LLVMBasicBlockRef first = r->latch;
    vec_each (block, tested)
        first = ir_dominates(r->analyses, block, first) ? block : first;
    keep_in_registers(r->arena, r->analyses, copy_of(r), r->round, first);
}

static LLVMValueRef build_at_end(const Runs *r, LLVMBasicBlockRef block, Evolution *evolution,
                                 Scev *value) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    LLVMPositionBuilderBefore(r->builder, end);
    return LLVMBuildFreeze(r->builder, scev_expand(evolution, value, end), "");
}

/* How many iterations are sure to go the usual way, as an i64; or null. */
static LLVMValueRef build_room(const Runs *r, Evolution *evolution, PositionTest test,
                               LLVMBasicBlockRef block) {
    IrLoop *copy = copy_of(r);
    Scev *sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = scev_as_integer(evolution, scev_of(evolution, LLVMGetOperand(test.compare, i)));
    bool is_swapped = !induction_of(sides[0], copy).step;
    Induction position = induction_of(sides[is_swapped], copy);
    Scev *limit = sides[!is_swapped];
    LLVMIntPredicate order = LLVMGetICmpPredicate(test.compare);
    order = is_swapped ? swapped_predicate(order) : order;
    order = test.usual == 0 ? order : inverse_predicate(order);
    if (position.constant_step <= 0 || !limit || (order != LLVMIntNE && !is_upper_bound(order)) ||
        LLVMGetIntTypeWidth(scev_type(limit)) > 64 ||
        !scev_is_available_before(evolution, limit, copy) ||
        !scev_is_available_before(evolution, position.start, copy))
        return NULL;
    LLVMBuilderRef b = r->builder;
    LLVMTypeRef wide = LLVMInt64TypeInContext(ir_context(test.compare));
    LLVMValueRef first = build_at_end(r, block, evolution, position.start),
                 last = build_at_end(r, block, evolution, limit);
    LLVMValueRef gap = LLVMBuildZExtOrBitCast(b, LLVMBuildSub(b, last, first, ""), wide, "");
    LLVMValueRef room =
        LLVMBuildUDiv(b, gap, LLVMConstInt(wide, (uint64_t)position.constant_step, false), "");
    return order == LLVMIntNE ? room
                              : LLVMBuildSelect(b, LLVMBuildICmp(b, order, first, last, ""), room,
                                                LLVMConstNull(wide), "");
}

static void count_trips(const Runs *r, LLVMValueRef trips) {
    LLVMBuilderRef b = r->builder;
    LLVMTypeRef wide = LLVMTypeOf(trips);
    LLVMValueRef back = LLVMGetBasicBlockTerminator(r->latch);
    LLVMPositionBuilderBefore(b, LLVMGetFirstInstruction(r->header));
    LLVMValueRef trip = LLVMBuildPhi(b, wide, "");
    LLVMPositionBuilderBefore(b, back);
    LLVMValueRef next = LLVMBuildNUWAdd(b, trip, LLVMConstInt(wide, 1, false), "");
    ir_add_incoming(trip, LLVMConstNull(wide),
                    LLVMGetSuccessor(LLVMGetBasicBlockTerminator(r->fork), 0));
    ir_add_incoming(trip, next, r->latch);
    LLVMSetCondition(
        back, LLVMBuildICmp(b, LLVMGetSuccessor(back, 0) == r->header ? LLVMIntNE : LLVMIntEQ, next,
                            trips, ""));
}

static void branch_if(const Runs *r, LLVMBasicBlockRef block, LLVMValueRef count,
                      LLVMIntPredicate order, unsigned bound) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMPositionBuilderBefore(r->builder, branch);
    LLVMSetCondition(branch, LLVMBuildICmp(r->builder, order, count,
                                           LLVMConstInt(LLVMTypeOf(count), bound, false), ""));
}

/* How many iterations are sure to go round again; or null. */
static LLVMValueRef build_left(const Runs *r, Evolution *evolution) {
    LLVMValueRef back = LLVMGetBasicBlockTerminator(r->latch),
                 compare = LLVMIsAICmpInst(LLVMGetCondition(back));
    Scev *count = back_edges_of_loop(evolution, copy_of(r)).exact;
    if (count && scev_is_available_before(evolution, count, copy_of(r)))
        return build_at_end(
            r, r->round, evolution,
            scev_extend(evolution, count, LLVMInt64TypeInContext(ir_context(back)), false));
    return compare
               ? build_room(r, evolution,
                            (PositionTest){back, compare, LLVMGetSuccessor(back, 0) != r->header},
                            r->round)
               : NULL;
}

/* False if the copy's trips cannot be known. */
static bool decide_rounds(const Runs *r) {
    Evolution *evolution = evolution_of(r->analyses, LLVMGetBasicBlockParent(r->header));
    LLVMValueRef left = ends_only_at_latch(copy_of(r)) ? build_left(r, evolution) : NULL,
                 trips = left;
    if (!left)
        return false;
    LLVMTypeRef wide = LLVMTypeOf(left);
    vec_each (test, r->tests) {
        LLVMValueRef room = build_room(r, evolution, test, r->fork);
        if (!room)
            return false;
        trips =
            ir_build_intrinsic(r->builder, "llvm.umin", &wide, 1, (LLVMValueRef[]){trips, room}, 2);
    }
    branch_if(r, r->round, left, LLVMIntULT, LEAST_LEFT);
    branch_if(r, r->fork, trips, LLVMIntUGE, LEAST_TRIPS);
    count_trips(r, trips);
    return true;
}

/* It isolates the loop. Null if its trips are not known this early. */
static LLVMValueRef build_is_short(Analyses *analyses, IrLoop *loop) {
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(ir_loop_isolate(analyses, loop));
    Evolution *evolution = evolution_of(analyses, ir_loop_function(loop));
    Scev *count = back_edges_at_latch(evolution, loop).bound;
    if (!count || !scev_is_available_before(evolution, count, loop))
        return NULL;
    LLVMBuilderRef b = LLVMCreateBuilderInContext(ir_context(entry));
    LLVMPositionBuilderBefore(b, entry);
    LLVMValueRef left = LLVMBuildFreeze(b, scev_expand(evolution, count, entry), "");
    LLVMValueRef is_short =
        LLVMBuildICmp(b, LLVMIntULE, left, LLVMConstInt(LLVMTypeOf(left), LEAST_LEFT, false), "");
    LLVMDisposeBuilder(b);
    return is_short;
}

LLVMBasicBlockRef run_while_room(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival) {
    (void)has_rival;
    LLVMValueRef function = ir_loop_function(loop);
    LLVMValueRef never = LLVMConstNull(LLVMInt1TypeInContext(ir_context(function)));
    LLVMBasicBlockRef header = ir_loop_header(loop);
    Report *report = loop_report(analyses, loop);
    IrLoop *rest = ir_loop_version(analyses, loop, build_is_short(analyses, loop) ?: never);
    IrLoop *copy = ir_loop_version(analyses, loop, never);
    ir_loop_set_id(copy, loop_id_with_number(ir_context(function), ir_loop_id(copy),
                                             LOOP_TYPICAL_TRIPS, USUAL_RUN));
    Runs r = {arena,
              analyses,
              LLVMCreateBuilderInContext(ir_context(function)),
              ir_loop_header(copy),
              ir_loop_latch(copy),
              .tests = find_position_tests(arena, analyses, copy)};
    LLVMBasicBlockRef rest_header = ir_loop_header(rest);
    nest_copies(&r, loop, copy, rest);
    drop_calls(&r);
    bool is_counted = decide_rounds(&r);
    if (!is_counted) {
        LLVMSetCondition(LLVMGetBasicBlockTerminator(r.round), LLVMConstAllOnes(LLVMTypeOf(never)));
        LLVMSetCondition(LLVMGetBasicBlockTerminator(r.fork), never);
    }
    LLVMDisposeBuilder(r.builder);
    report_origin(report_inherit(header_holder(r.header), report), FROM_SEGMENTS,
                  "while there is room");
    report_origin(report_inherit(header_holder(rest_header), report), FROM_SEGMENTS,
                  "the last few iterations");
    analyses_invalidate(analyses, function);
    ir_erase_dead_code(analyses, function);
    return is_counted ? r.header : header;
}
