/* Make a version of a nest for when all of its rows are equally long.
 *
 *     for (i = 0; i < n; i++)                        if (every a[i].size() == m)
 *         for (j = 0; j < a[i].size(); j++)    =>        the nest, with j < m
 *             sum += a[i][j] * x[j]                  else the nest as it was
 *
 * A matrix that is a vector of vectors says so nowhere. With one length, its rows can be lanes, and
 * its loops can change places. A row is known by two neighbouring pointers, of which the second is
 * only compared or subtracted. */
#include "nest/even_rows.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "depend/clobbers.h"
#include "depend/heat.h"
#include "formats/loop_properties.h"
#include "nest/nests.h"
#include "nest/read/read.h"
#include "report/report.h"
#include "target/function_options.h"
#include "tiny/tiny_nests.h"

enum { MAX_IN_FUNCTION = 8, MAX_GUARDS = 4 };

/* The way into a block, which is the same in all iterations. */
typedef struct {
    LLVMValueRef condition;
    bool outcome;
} Guard;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    Evolution *evolution;
    IrLoop *loop;
    Scev *back_edges;
    LLVMValueRef begin, end; /* loads */
    Induction address;       /* of `begin` */
    VEC(Guard) guards;
} Rows;

/* Such a loop has to add in order, and gains only if an outer one takes the lanes. */
static bool has_inner_sum(const IrLoop *loop) {
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++) {
        each_ir_phi (phi, ir_loop_header(ir_loop_child(loop, i)))
            if (type_is_float(LLVMTypeOf(phi)))
                return true;
        if (has_inner_sum(ir_loop_child(loop, i)))
            return true;
    }
    return false;
}

/* The nest calls nothing but intrinsics and `sqrt`, which can write only errno. */
static bool is_stored_to(const Rows *r, LLVMValueRef load) {
    ValueVec clobbers = clobbers_in_loop(r->arena, r->analyses, r->loop, load, TRUST_TYPES);
    vec_each (clobber, clobbers)
        if (!ir_calls(clobber, "sqrt") || !ir_library_function(r->analyses, clobber))
            return true;
    return false;
}

static bool is_fixed_pointer(const Rows *r, LLVMValueRef inst) {
    return LLVMIsALoadInst(inst) && is_simple_access(inst) && type_is_pointer(LLVMTypeOf(inst)) &&
           !is_stored_to(r, inst);
}

static bool is_only_a_limit(LLVMValueRef pointer) {
    each_ir_use (use, pointer)
        if (!LLVMIsAICmpInst(LLVMGetUser(use)) && !LLVMIsAPtrToIntInst(LLVMGetUser(use)))
            return false;
    return true;
}

/* The scan may read only what the source is sure to. */
static bool find_guards(Rows *r, LLVMBasicBlockRef block) {
    r->guards.count = 0;
    while (!ir_dominates(r->analyses, block, ir_loop_latch(r->loop))) {
        LLVMBasicBlockRef from = only_way_into(r->analyses, block);
        LLVMValueRef branch = from ? LLVMGetBasicBlockTerminator(from) : NULL;
        if (!branch || !LLVMIsABranchInst(branch) || ir_loop_of_block(r->analyses, from) != r->loop)
            return false;
        if (LLVMIsConditional(branch))
            vec_push(r->arena, &r->guards,
                     (Guard){LLVMGetCondition(branch), LLVMGetSuccessor(branch, 0) == block});
        block = from;
    }
    vec_each (guard, r->guards)
        if (is_in(r->loop, guard.condition))
            return false;
    return r->guards.count <= MAX_GUARDS;
}

/* Valgrind objects to a branch on a pointer that the source only copies. */
static bool is_branched_on(Rows *r, LLVMValueRef value, unsigned depth) {
    enum { MAX_DEPTH = 6 };
    each_ir_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_it_on = LLVMIsACastInst(user) || LLVMIsAICmpInst(user) ||
                            (LLVMIsABinaryOperator(user) && !type_is_bool(LLVMTypeOf(user)));
        if (LLVMIsABranchInst(user)
                ? is_in(r->loop, user) && find_guards(r, LLVMGetInstructionParent(user))
                : passes_it_on && depth < MAX_DEPTH && is_branched_on(r, user, depth + 1))
            return true;
    }
    return false;
}

static bool find_begin(Rows *r) {
    Scev *place = scev_of(r->evolution, pointer_of(r->end));
    each_ir_inst (inst, LLVMGetInstructionParent(r->end)) {
        Scev *address = LLVMIsALoadInst(inst) ? scev_of(r->evolution, pointer_of(inst)) : NULL;
        Scev *gap = address ? scev_subtract(r->evolution, place, address) : NULL;
        r->begin = inst;
        r->address = induction_of(address, r->loop);
        if (gap && scev_kind(gap) == SCEV_CONSTANT && scev_constant(gap) == bytes_moved(r->end) &&
            r->address.constant_step &&
            scev_is_available_before(r->evolution, r->address.start, r->loop) &&
            is_fixed_pointer(r, inst))
            return true;
    }
    return false;
}

static bool find_rows(Rows *r) {
    r->back_edges = back_edges_of_loop(r->evolution, r->loop).exact;
    if (!r->back_edges || !scev_is_available_before(r->evolution, r->back_edges, r->loop))
        return false;
    each_loop_block (block, r->loop) {
        each_ir_inst (inst, block) {
            r->end = inst;
            if (LLVMIsALoadInst(inst) && type_is_pointer(LLVMTypeOf(inst)) &&
                is_only_a_limit(inst) && find_begin(r) && is_fixed_pointer(r, inst) &&
                is_branched_on(r, inst, 0))
                return true;
        }
    }
    return false;
}

static LLVMValueRef build_length(const Rows *r, LLVMBuilderRef b, LLVMValueRef row) {
    LLVMContextRef context = ir_context(row);
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    LLVMValueRef ends[2];
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef offset = LLVMConstInt(word, i * (uint64_t)bytes_moved(r->end), false);
        LLVMValueRef place = LLVMBuildGEP2(b, LLVMInt8TypeInContext(context), row, &offset, 1, "");
        ends[i] = LLVMBuildLoad2(b, LLVMTypeOf(r->end), place, "");
        LLVMSetAlignment(ends[i], LLVMGetAlignment(r->end));
        ends[i] = LLVMBuildPtrToInt(b, LLVMBuildFreeze(b, ends[i], ""), word, "");
    }
    return LLVMBuildSub(b, ends[1], ends[0], "");
}

/* Enough for the scan to be worth its time. A deeper nest goes through each row many times. */
static LLVMValueRef build_is_large(const Rows *r, LLVMBuilderRef b, LLVMValueRef rows,
                                   LLVMValueRef length) {
    enum { LEAST_BYTES = 1024, LEAST_IN_ROW = 64 };
    LLVMTypeRef word = LLVMTypeOf(length);
    bool is_deep = ir_loop_child_count(ir_loop_child(r->loop, 0)) > 0;
    LLVMValueRef is_long = LLVMBuildICmp(b, LLVMIntUGE, length,
                                         LLVMConstInt(word, is_deep ? 0 : LEAST_IN_ROW, false), "");
    return LLVMBuildAnd(b, is_long,
                        LLVMBuildICmp(b, LLVMIntUGE, LLVMBuildMul(b, rows, length, ""),
                                      LLVMConstInt(word, LEAST_BYTES, false), ""),
                        "");
}

/* Takes the place of a versioning's branch, and returns the first row's length in bytes. It starts
 * from the last row, which is the likeliest to be short. */
static LLVMValueRef build_scan(const Rows *r, LLVMBuilderRef b, LLVMValueRef branch,
                               LLVMValueRef first_row, LLVMValueRef back_edges) {
    LLVMContextRef context = ir_context(branch);
    LLVMBasicBlockRef uneven = LLVMGetSuccessor(branch, 0), even = LLVMGetSuccessor(branch, 1);
    LLVMBasicBlockRef start = LLVMInsertBasicBlockInContext(context, even, ""),
                      scan = LLVMInsertBasicBlockInContext(context, even, "weft.rows"),
                      next = LLVMInsertBasicBlockInContext(context, even, "");
    LLVMPositionBuilderBefore(b, branch);
    LLVMValueRef is_skipped = LLVMConstNull(LLVMInt1TypeInContext(context));
    vec_each (guard, r->guards) {
        LLVMValueRef holds = LLVMBuildFreeze(b, guard.condition, "");
        is_skipped =
            LLVMBuildOr(b, guard.outcome ? LLVMBuildNot(b, holds, "") : holds, is_skipped, "");
    }
    LLVMSetCondition(branch, is_skipped);
    LLVMSetSuccessor(branch, 1, start);

    LLVMPositionBuilderAtEnd(b, start);
    LLVMValueRef length = build_length(r, b, first_row);
    LLVMTypeRef word = LLVMTypeOf(length), byte = LLVMInt8TypeInContext(context);
    back_edges = LLVMBuildZExtOrBitCast(b, LLVMBuildFreeze(b, back_edges, ""), word, "");
    LLVMValueRef reach = LLVMBuildMul(
        b, back_edges, LLVMConstInt(word, (uint64_t)r->address.constant_step, true), "");
    LLVMValueRef last_row = LLVMBuildGEP2(b, byte, first_row, &reach, 1, "");
    LLVMBuildCondBr(b, build_is_large(r, b, back_edges, length), scan, uneven);
    LLVMPositionBuilderAtEnd(b, scan);
    LLVMValueRef row = LLVMBuildPhi(b, LLVMTypeOf(first_row), "");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, build_length(r, b, row), length, ""), next,
                    uneven);
    LLVMPositionBuilderAtEnd(b, next);
    LLVMValueRef step = LLVMConstInt(word, (uint64_t)-r->address.constant_step, true);
    ir_add_incoming(row, last_row, start);
    ir_add_incoming(row, LLVMBuildGEP2(b, byte, row, &step, 1, ""), next);
    LLVMValueRef again =
        LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, row, first_row, ""), even, scan);
    md_attach(again, md_kind(context, "llvm.loop"),
              loop_id_with_number(context, NULL, LOOP_IS_VECTORIZED, 1));
    report_origin(report_of(header_holder(scan)), FROM_SCAN);
    return length;
}

static bool is_begin(const Rows *r, LLVMValueRef value) {
    return LLVMIsAPtrToIntInst(value) && LLVMGetOperand(value, 0) == r->begin;
}

/* `end - begin` becomes the length, and `p == end` a test of p's offset, which is the same in all
 * rows. */
static void fold_use(const Rows *r, LLVMBuilderRef b, LLVMValueRef user, LLVMValueRef length) {
    if (LLVMIsAICmpInst(user) && is_equality(LLVMGetICmpPredicate(user))) {
        Scev *place =
            scev_of(r->evolution, LLVMGetOperand(user, LLVMGetOperand(user, 0) == r->end));
        Scev *offset = scev_subtract(r->evolution, place, scev_of(r->evolution, r->begin));
        IrLoop *inner = ir_loop_of_block(r->analyses, LLVMGetInstructionParent(user));
        if (!offset || scev_type(offset) != LLVMTypeOf(length) ||
            (scev_kind(offset) != SCEV_CONSTANT && !induction_of(offset, inner).constant_step))
            return;
        LLVMValueRef value = scev_expand(r->evolution, offset, user);
        LLVMPositionBuilderBefore(b, user);
        LLVMReplaceAllUsesWith(user,
                               LLVMBuildICmp(b, LLVMGetICmpPredicate(user), value, length, ""));
    }
    if (!LLVMIsAPtrToIntInst(user) || LLVMTypeOf(user) != LLVMTypeOf(length))
        return;
    each_ir_use (use, user)
        if (ir_has_opcode(LLVMGetUser(use), LLVMSub) &&
            is_begin(r, LLVMGetOperand(LLVMGetUser(use), 1)))
            LLVMReplaceAllUsesWith(LLVMGetUser(use), length);
}

static void use_length(const Rows *r, LLVMBuilderRef b, LLVMValueRef length) {
    each_ir_use (use, r->end)
        fold_use(r, b, LLVMGetUser(use), length);
    /* The source may load the first pointer later. */
    LLVMPositionBuilderBefore(b, r->end);
    LLVMTypeRef byte = LLVMInt8TypeInContext(ir_context(length));
    LLVMValueRef back = LLVMConstInt(LLVMTypeOf(length), (uint64_t)-bytes_moved(r->end), true);
    LLVMValueRef begin = LLVMInstructionClone(r->begin);
    LLVMSetOperand(begin, 0, LLVMBuildGEP2(b, byte, pointer_of(r->end), &back, 1, ""));
    LLVMInsertIntoBuilder(b, begin);
    LLVMReplaceAllUsesWith(r->end, LLVMBuildGEP2(b, byte, begin, &length, 1, ""));
}

static void version_nest(const Rows *r) {
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(ir_loop_isolate(r->analyses, r->loop));
    LLVMContextRef context = ir_context(entry);
    LLVMValueRef first_row = scev_expand(r->evolution, r->address.start, entry);
    LLVMValueRef back_edges = scev_expand(r->evolution, r->back_edges, entry);
    LLVMBasicBlockRef fork = LLVMGetInstructionParent(entry);
    IrLoop *copy = copy_nest(r->analyses, r->loop, LLVMConstNull(LLVMInt1TypeInContext(context)));
    report_origin(loop_report(r->analyses, copy), FROM_VERSIONING, 2);
    report_remark(report_origin(loop_report(r->analyses, r->loop), FROM_VERSIONING, 1), VERSIONED,
                  "its rows are equally long");
    /* The nest is rewritten first, since that needs the analyses. */
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork);
    LLVMPositionBuilderBefore(builder, branch);
    LLVMValueRef length =
        LLVMBuildFreeze(builder, LLVMGetPoison(LLVMInt64TypeInContext(context)), "");
    use_length(r, builder, length);
    LLVMReplaceAllUsesWith(length, build_scan(r, builder, branch, first_row, back_edges));
    LLVMDisposeBuilder(builder);
}

static bool try_nest(Arena *arena, Analyses *analyses, IrLoop *loop) {
    if (!has_inner_sum(loop) || !ir_loop_latch(loop) || !is_small_and_plain(loop) ||
        !ends_only_at_latch(loop) || is_marked_loop(loop) ||
        !only_way_into(analyses, ir_loop_header(loop)) || is_cold_loop(analyses, loop))
        return false;
    LLVMValueRef function = ir_loop_function(loop);
    Rows rows = {arena, analyses, private_evolution(arena, analyses, function), loop,
                 .guards = {0}};
    if (!find_rows(&rows) ||
        !bisect_allows(ir_context(function), pass_even_rows.name, "rows of a nest"))
        return false;
    version_nest(&rows);
    return true;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!may_reorder_nests(function, analyses) || skips_pass(function, "nest-rows"))
        return false;
    Arena *arena = arena_new();
    IrLoopVec loops = all_loops(arena, analyses, function);
    IrBlockVec headers = {0};
    vec_each (loop, loops)
        vec_push(arena, &headers, ir_loop_header(loop));
    unsigned changed = 0;
    vec_each (header, headers) {
        Arena *own = arena_new();
        bool is_versioned = changed < MAX_IN_FUNCTION &&
                            try_nest(own, analyses, ir_loop_of_block(analyses, header));
        arena_free(own);
        if (is_versioned)
            analyses_invalidate(analyses, function);
        changed += is_versioned;
    }
    arena_free(arena);
    if (changed > 0)
        ir_set_string_attribute(function, UNTIDY_ATTRIBUTE, "");
    return changed > 0;
}

const IrPass pass_even_rows = {.name = "weft-even-rows", .run_on_function = run};
