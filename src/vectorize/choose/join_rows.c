/* Let two levels share one vector's lanes, by running rows that lie end to end as one.
 *
 *     for (i = 0; i < n; i++)                  for (i = 0; i < (pitch == w ? 1 : n); i++)
 *         for (j = 0; j < w; j++)        =>        for (j = 0; j < (pitch == w ? n * w : w); j++)
 *             a[i * pitch + j] ...                     a[i * pitch + j] ...
 *
 * The first row just goes on past its end, which changes no order and adds no copy of the loop.
 * That is right if the counters serve only to make addresses, and each address steps from a row's
 * last element to the next row's first as it does within a row.
 *
 * The rows that `collapse` was split into (directive/loop_shape.c) are joined on the same terms. */
#include "vectorize/choose/join_rows.h"

#include "bridge/diagnostics.h"
#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "report/locations.h"
#include "report/report.h"
#include "vectorize/choose/triage.h"

enum { MAX_BLOCKS = 32, MAX_ACCESSES = 64, MAX_GAPS = 8 };

/* A loop that stays scalar has little to gain. */
static const double REQUIRED_GAIN_OF_JOINING = 1.5;

typedef struct {
    Arena *arena;
    Evolution *evolution;
    IrLoop *outer, *inner;
    LLVMValueRef flat_counter; /* under `collapse`, the one that runs through all rows */
    Scev *row_start;           /* iterations before the present row */
    Map unaffected;            /* phis that pass a running value on from row to row */
    Map is_positional;         /* values that tell which row or column it is */
    ValueVec positional;
    ScevVec gaps; /* between rows, all of which must be 0 */
    unsigned budget;
} Rows;

static LLVMValueRef latch_branch(const IrLoop *loop) {
    return LLVMGetBasicBlockTerminator(ir_loop_latch(loop));
}

static bool is_plain_loop(IrLoop *loop) {
    if (!ir_loop_latch(loop) || !ends_only_at_latch(loop) ||
        !LLVMIsABranchInst(latch_branch(loop)) || !LLVMIsConditional(latch_branch(loop)))
        return false;
    LLVMValueRef phi = LLVMGetFirstInstruction(ir_loop_header(loop));
    return LLVMIsAPHINode(phi) && LLVMCountIncoming(phi) == 2;
}

static LLVMValueRef incoming(const IrLoop *loop, LLVMValueRef phi, bool from_latch) {
    return LLVMGetIncomingValue(phi, (LLVMGetIncomingBlock(phi, 0) == ir_loop_latch(loop)) !=
                                         from_latch);
}

static bool is_header_phi(const IrLoop *loop, LLVMValueRef value) {
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == ir_loop_header(loop);
}

/* Whether each row starts an inner phi with the value that the one before left it with. */
static bool continues(Rows *r, LLVMValueRef phi) {
    LLVMValueRef first = incoming(r->inner, phi, false), last = incoming(r->inner, phi, true);
    if (!is_header_phi(r->outer, first) || !is_in(r->inner, last))
        return false;
    LLVMValueRef passed = incoming(r->outer, first, true);
    bool is_join = passed != last && LLVMIsAPHINode(passed) && !is_in(r->inner, passed);
    for (unsigned i = 0; is_join && i < LLVMCountIncoming(passed); i++) {
        bool has_run = LLVMGetIncomingBlock(passed, i) == ir_loop_latch(r->inner);
        if (LLVMGetIncomingValue(passed, i) != (has_run ? last : first))
            return false;
    }
    if (is_join)
        map_put(r->arena, &r->unaffected, passed, passed);
    return is_join || passed == last;
}

static void add_positional(Rows *r, LLVMValueRef value) {
    if (map_get(&r->is_positional, value) || map_get(&r->unaffected, value))
        return;
    map_put(r->arena, &r->is_positional, value, value);
    vec_push(r->arena, &r->positional, value);
}

/* Whether an expression depends only on the number of iterations so far, in all rows. */
static bool ignores_rows(Rows *r, Scev *scev) {
    if (scev_is_available_before(r->evolution, scev, r->outer))
        return true;
    if (!spend(&r->budget))
        return false;
    if (scev_value(scev))
        return !map_get(&r->is_positional, scev_value(scev));
    ScevKind kind = scev_kind(scev);
    if (kind != SCEV_RECURRENCE || scev_loop(scev) != r->inner) {
        bool ignores =
            kind != SCEV_OTHER && (kind != SCEV_RECURRENCE || scev_loop(scev) != r->outer);
        for (unsigned i = 0; ignores && i < scev_operand_count(scev); i++)
            ignores = ignores_rows(r, scev_operand(scev, i));
        return ignores;
    }

    Induction column = induction_of(scev, r->inner);
    if (column.constant_step <= 0)
        return false;
    Scev *rest = scev_subtract(r->evolution, column.start,
                               scev_multiply(r->evolution, r->row_start, column.step));
    if (rest && !r->flat_counter && scev_kind(rest) == SCEV_RECURRENCE &&
        scev_loop(rest) == r->outer) {
        bool is_known = false;
        vec_each (gap, r->gaps)
            is_known |= gap == scev_operand(rest, 1);
        if (!is_known)
            vec_push(r->arena, &r->gaps, scev_operand(rest, 1));
        return r->gaps.count <= MAX_GAPS;
    }
    return rest && scev_is_available_before(r->evolution, rest, r->outer);
}

/* Whether it stays free of poison, and true to its scalar evolution, past the end of a row. */
static bool extends_past_row(const Rows *r, LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    if (r->flat_counter &&
        (opcode == LLVMSub || opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt))
        return true;
    bool is_narrow =
        type_is_integer(LLVMTypeOf(inst)) && LLVMGetIntTypeWidth(LLVMTypeOf(inst)) < 64;
    return (r->flat_counter || !is_narrow) &&
           (opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMShl ||
            opcode == LLVMGetElementPtr || is_header_phi(r->inner, inst));
}

static bool is_inner_test(const Rows *r, LLVMValueRef inst) {
    return inst == LLVMGetCondition(latch_branch(r->inner)) &&
           !LLVMGetNextUse(LLVMGetFirstUse(inst));
}

/* Follows the counters to all that is made of them, and lists the accesses at such addresses. */
static bool trace_positions(Rows *r, ValueVec *accesses) {
    vec_each (value, r->positional) {
        each_ir_use(use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if ((map_get(&r->unaffected, user) && !is_in(r->inner, value)) ||
                is_inner_test(r, user))
                continue;
            if (!is_in(r->outer, user) || map_get(&r->unaffected, user))
                return false;
            if (!is_in(r->inner, user)) {
                if (LLVMIsATerminatorInst(user) && user != latch_branch(r->outer) &&
                    !r->flat_counter)
                    return false;
                add_positional(r, user);
            } else if (LLVMIsALoadInst(user) ||
                       (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != value)) {
                vec_push(r->arena, accesses, user);
            } else if (extends_past_row(r, user)) {
                add_positional(r, user);
            } else {
                return false;
            }
        }
    }
    return true;
}

/* The outer loop may only compute, and test whether its rows are empty. */
static bool does_nothing_between_rows(const Rows *r) {
    for (unsigned i = 0; i < ir_loop_block_count(r->outer); i++) {
        LLVMBasicBlockRef block = ir_loop_block(r->outer, i);
        if (ir_loop_contains(r->inner, block))
            continue;
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
        if (!branch || (!r->flat_counter && branch != latch_branch(r->outer) &&
                        LLVMIsConditional(branch) && is_in(r->outer, LLVMGetCondition(branch))))
            return false;
        each_ir_inst (inst, block)
            if (ir_has_side_effects(inst) || ir_reads_memory(inst))
                return false;
    }
    return true;
}

/* LLVM can tell that two rows of an array are apart, but not once they are the same loop. */
static bool meets_other_rows(const Rows *r, LLVMValueRef store, ValueVec accesses) {
    Scev *written = scev_of(r->evolution, pointer_of(store));
    vec_each (access, accesses) {
        Scev *gap = scev_subtract(r->evolution, scev_of(r->evolution, pointer_of(access)), written);
        if (gap && scev_kind(gap) != SCEV_CONSTANT)
            return true;
    }
    return false;
}

static bool can_join(Rows *r) {
    if (!does_nothing_between_rows(r))
        return false;
    each_ir_inst (phi, ir_loop_header(r->inner)) {
        if (!LLVMIsAPHINode(phi))
            break;
        if (phi == r->flat_counter || continues(r, phi))
            map_put(r->arena, &r->unaffected, phi, phi);
        else if (!r->flat_counter &&
                 induction_of(scev_of(r->evolution, phi), r->inner).constant_step > 0 &&
                 extends_past_row(r, phi))
            add_positional(r, phi);
        else
            return false;
    }
    each_ir_inst (phi, ir_loop_header(r->outer))
        if (LLVMIsAPHINode(phi))
            add_positional(r, phi);
    ValueVec accesses = {0};
    if (!trace_positions(r, &accesses) || accesses.count > MAX_ACCESSES)
        return false;
    vec_each (access, accesses) {
        r->budget = EXPRESSION_BUDGET;
        if (!ignores_rows(r, scev_of(r->evolution, pointer_of(access))) ||
            (LLVMIsAStoreInst(access) && meets_other_rows(r, access, accesses)))
            return false;
    }
    return true;
}

/* The test is `counter < freeze(min(end of the row, end of all))`, or LLVM's form of that. */
static bool join_collapsed_rows(Rows *r) {
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(latch_branch(r->inner)));
    LLVMValueRef end = test ? LLVMIsAFreezeInst(LLVMGetOperand(test, 1)) : NULL;
    LLVMValueRef least = end ? LLVMGetOperand(end, 0) : NULL;
    if (!end || !(ir_calls(least, "llvm.smin") || ir_calls(least, "llvm.umin")))
        return false;
    LLVMValueRef total = LLVMGetOperand(least, is_in(r->outer, LLVMGetOperand(least, 0)));
    LLVMValueRef counter = LLVMGetOperand(test, 0);
    r->flat_counter = LLVMIsABinaryOperator(counter) ? LLVMGetOperand(counter, 0) : counter;
    if (is_in(r->outer, total) || !is_header_phi(r->inner, r->flat_counter))
        return false;
    r->row_start = scev_of(r->evolution, incoming(r->inner, r->flat_counter, false));
    if (!can_join(r))
        return false;
    LLVMSetOperand(end, 0, total);
    return true;
}

static Scev *trips_of(const Rows *r, IrLoop *loop, LLVMTypeRef type) {
    Scev *count = back_edges_of_loop(r->evolution, loop).exact;
    if (!count || !scev_is_available_before(r->evolution, count, r->outer))
        return NULL;
    return scev_subtract(r->evolution, scev_extend(r->evolution, count, type, false),
                         scev_of(r->evolution, LLVMConstAllOnes(type)));
}

/* Rows with a border, or of different arrays' lengths, would never pass the test. */
static bool are_gaps_likely_closed(const Rows *r, Analyses *analyses) {
    Nest *nest = nest_new(r->arena, analyses, r->evolution, r->inner);
    vec_each (gap, r->gaps) {
        Polynomial bytes = poly_from_scev(nest, gap, &(PolynomialVec){0});
        if (bytes.is_unknown || poly_typical_value(nest, bytes) != 0)
            return false;
    }
    return true;
}

static void leave_if(LLVMBuilderRef builder, const IrLoop *loop, LLVMValueRef is_done) {
    LLVMValueRef branch = latch_branch(loop);
    bool repeats_if_true = LLVMGetSuccessor(branch, 0) == ir_loop_header(loop);
    LLVMSetCondition(branch, repeats_if_true ? LLVMBuildNot(builder, is_done, "") : is_done);
}

static void lengthen_first_row(const Rows *r, LLVMValueRef before, Scev *rows, Scev *width) {
    LLVMTypeRef type = scev_type(width);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(type));
    LLVMPositionBuilderBefore(builder, before);
    LLVMValueRef gaps = LLVMConstNull(type), columns = scev_expand(r->evolution, width, before);
    vec_each (gap, r->gaps)
        gaps = LLVMBuildOr(builder, scev_expand(r->evolution, gap, before), gaps, "");
    LLVMValueRef all = LLVMBuildMul(builder, scev_expand(r->evolution, rows, before), columns, "");
    LLVMValueRef is_joined =
        LLVMBuildFreeze(builder, LLVMBuildIsNull(builder, gaps, ""), "weft.joined");
    LLVMValueRef trips = LLVMBuildSelect(builder, is_joined, all, columns, "");

    LLVMValueRef model = LLVMGetFirstInstruction(ir_loop_header(r->inner));
    LLVMPositionBuilderBefore(builder, model);
    LLVMValueRef done = LLVMBuildPhi(builder, type, "weft.done");
    LLVMPositionBuilderBefore(builder, latch_branch(r->inner));
    LLVMValueRef next = LLVMBuildNUWAdd(builder, done, LLVMConstInt(type, 1, false), "");
    for (unsigned i = 0; i < 2; i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(model, i);
        LLVMValueRef value = from == ir_loop_latch(r->inner) ? next : LLVMConstNull(type);
        LLVMAddIncoming(done, &value, &from, 1);
    }
    leave_if(builder, r->inner, LLVMBuildICmp(builder, LLVMIntEQ, next, trips, ""));

    LLVMValueRef branch = latch_branch(r->outer);
    LLVMPositionBuilderBefore(builder, branch);
    LLVMValueRef leaves = LLVMConstInt(
        LLVMTypeOf(is_joined), LLVMGetSuccessor(branch, 0) != ir_loop_header(r->outer), false);
    LLVMSetCondition(branch,
                     LLVMBuildSelect(builder, is_joined, leaves, LLVMGetCondition(branch), ""));
    LLVMDisposeBuilder(builder);
}

static bool join_unasked(Rows *r, Levels *levels, LLVMValueRef function) {
    LLVMContextRef context = ir_context(function);
    LLVMTypeRef type = LLVMInt64TypeInContext(context);
    if (!may_take_unasked(r->outer) ||
        LLVMPointerSize(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function))) != 8)
        return false;
    Scev *rows = trips_of(r, r->outer, type), *width = rows ? trips_of(r, r->inner, type) : NULL;
    /* A row of a known length is unrolled or vectorized to fit. */
    if (!width || scev_kind(width) == SCEV_CONSTANT)
        return false;
    r->row_start = scev_multiply(r->evolution, scev_iteration(r->evolution, r->outer), width);
    LLVMValueRef before = LLVMGetBasicBlockTerminator(
        ir_immediate_dominator(levels->analyses, ir_loop_header(r->outer)));
    if (!LLVMIsABranchInst(before) || !can_join(r) ||
        !are_gaps_likely_closed(r, levels->analyses) ||
        gain_of(levels, r->inner) < REQUIRED_GAIN_OF_JOINING ||
        !bisect_allows(context, "weft-vectorize",
                       arena_format(r->arena, "rows in %s", ir_name(function))))
        return false;
    lengthen_first_row(r, before, rows, width);
    return true;
}

bool join_rows(Levels *levels, IrLoop *loop, bool takes_unasked) {
    IrLoop *outer = ir_loop_parent(loop);
    if (!outer || ir_loop_child_count(outer) > 1 || ir_loop_block_count(outer) > MAX_BLOCKS ||
        !is_plain_loop(outer) || !is_plain_loop(loop))
        return false;
    LLVMValueRef function = LLVMGetBasicBlockParent(ir_loop_header(loop));
    if (skips_pass(function, "join-rows"))
        return false;
    Rows r = {arena_new(), evolution_of(levels->analyses, function), outer, loop,
              .budget = EXPRESSION_BUDGET};
    bool is_joined = loop_id_property(ir_loop_id(outer), LOOP_ROWS)
                         ? join_collapsed_rows(&r)
                         : takes_unasked && join_unasked(&r, levels, function);
    arena_free(r.arena);
    if (is_joined) {
        emit_llvm_remark(LLVM_REMARK_PASSED, "weft-vectorize", "Joined", ir_loop_location(loop),
                         ir_loop_header(loop), "joined rows that lie end to end into one loop");
        report_remark(loop_report(levels->analyses, loop), ROWS_JOINED);
    }
    return is_joined;
}
