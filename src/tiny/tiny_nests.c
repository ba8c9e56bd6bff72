/* Give a nest that Weft changes a bare copy, for when all of its loops are tiny.
 *
 *     for (i = 0; i < n; i++)                 if (n < 9 && m < 8)
 *         for (j = 0; j < m; j++)     =>          the nest as it was
 *                                             else the nest that Weft changes
 *
 * A larger function saves more registers and keeps fewer values in them, and a call of ten
 * nanoseconds notices that. The copy makes up for it. It has no vector or unrolled loops to prepare
 * for, and LLVM, which sees the bound, lays its inner loops out flat. */
#include "tiny/tiny_nests.h"

#include "bridge/rewrite.h"
#include "depend/loops.h"
#include "depend/unset.h"
#include "formats/loop_properties.h"
#include "report/report.h"
#include "support/text.h"

enum { MAX_COPIED = 300 };            /* instructions */
enum { TINY_TRIPS = 7 };              /* with more, LLVM's unrolled and vector loops pay */
enum { MOST_ACCESSES_LAID_FLAT = 6 }; /* each of the seven copies needs addresses of its own */
enum { MAX_SIZES = 4, MAX_SIZE_DEPTH = 6 };

static bool is_slow_call(LLVMValueRef inst) {
    return LLVMIsACallInst(inst) &&
           !is_one_of(ir_name(LLVMGetCalledValue(inst)), "llvm.* sqrt sqrtf");
}

bool is_small_and_plain(const IrLoop *loop) {
    unsigned size = 0;
    each_loop_block (block, loop) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(terminator) && !LLVMIsASwitchInst(terminator))
            return false;
        each_ir_inst (inst, block)
            if (++size > MAX_COPIED || is_slow_call(inst))
                return false;
    }
    return true;
}

static void describe_copy(Analyses *analyses, IrLoop *original, IrLoop *copy) {
    report_inherit(loop_holder(analyses, copy), loop_report(analyses, original));
    for (unsigned i = 0; i < ir_loop_child_count(copy); i++)
        describe_copy(analyses, ir_loop_child(original, i), ir_loop_child(copy, i));
}

IrLoop *copy_nest(Analyses *analyses, IrLoop *nest, LLVMValueRef condition) {
    IrLoop *copy = ir_loop_version(analyses, nest, condition);
    describe_copy(analyses, nest, copy);
    return copy;
}

static void leave_to_llvm(IrLoop *loop) {
    LLVMContextRef context = ir_context(ir_loop_function(loop));
    ir_loop_set_id(loop, loop_id_with(context, ir_loop_id(loop), LOOP_REST, NULL, 0));
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        leave_to_llvm(ir_loop_child(loop, i));
}

void set_nest_aside(Analyses *analyses, IrLoop *nest) {
    leave_to_llvm(nest);
    report_origin(loop_report(analyses, nest), FROM_VERSIONING, 2);
}

/* What the trips of a nest's loops are made of. The copy is right at any size, so this may err. */
typedef struct {
    Analyses *analyses;
    Evolution *evolution;
    IrLoop *nest;
    Scev *sizes[MAX_SIZES];
    bool is_innermost[MAX_SIZES]; /* it bounds an innermost loop */
    bool is_in_innermost;         /* the loop that is being read is one */
    unsigned count;               /* 0 if the nest gets no copy */
} Sizes;

/* Of two that differ by a constant, the larger is kept. */
static bool add_size(Sizes *s, Scev *size) {
    for (unsigned i = 0; i < s->count; i++) {
        Scev *gap = scev_type(size) == scev_type(s->sizes[i])
                        ? scev_subtract(s->evolution, size, s->sizes[i])
                        : NULL;
        if (gap && scev_kind(gap) == SCEV_CONSTANT) {
            s->sizes[i] = scev_constant(gap) > 0 ? size : s->sizes[i];
            s->is_innermost[i] |= s->is_in_innermost;
            return true;
        }
    }
    if (s->count == MAX_SIZES || LLVMGetIntTypeWidth(scev_type(size)) < 8)
        return false;
    s->is_innermost[s->count] = s->is_in_innermost;
    s->sizes[s->count++] = size;
    return true;
}

/* A size that is taken away, as in max(n, i) - n, makes no loop longer. */
static bool is_negated(Scev *size) {
    if (scev_kind(size) == SCEV_ADD && scev_operand_count(size) == 2 &&
        scev_kind(scev_operand(size, 0)) == SCEV_CONSTANT)
        size = scev_operand(size, 1);
    return scev_kind(size) == SCEV_MUL && scev_kind(scev_operand(size, 0)) == SCEV_CONSTANT &&
           scev_constant(scev_operand(size, 0)) < 0;
}

/* The count of a triangle's inner loop is made of counters, whose starts and steps are tested. */
static bool add_sizes_in(Sizes *s, Scev *count, unsigned depth) {
    if (scev_kind(count) == SCEV_CONSTANT)
        return scev_constant(count) < TINY_TRIPS && scev_constant(count) > -TINY_TRIPS;
    if (depth == MAX_SIZE_DEPTH || !type_is_integer(scev_type(count)))
        return false;
    if (scev_is_available_before(s->evolution, count, s->nest))
        return (depth > 0 && is_negated(count)) || add_size(s, count);
    for (unsigned i = 0; i < scev_operand_count(count); i++)
        if (!add_sizes_in(s, scev_operand(count, i), depth + 1))
            return false;
    return scev_operand_count(count) > 0;
}

static bool add_sizes_of(Sizes *s, IrLoop *loop) {
    Scev *count = back_edges_of_loop(s->evolution, loop).exact;
    s->is_in_innermost = ir_loop_child_count(loop) == 0;
    if (!count || loop_id_property(ir_loop_id(loop), LOOP_IS_VECTORIZED) ||
        may_have_unset_trips(s->analyses, loop, s->nest) || !add_sizes_in(s, count, 0))
        return false;
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        if (!add_sizes_of(s, ir_loop_child(loop, i)))
            return false;
    return true;
}

static Sizes sizes_of(Analyses *analyses, IrLoop *nest) {
    Sizes s = {analyses, evolution_of(analyses, ir_loop_function(nest)), nest, .count = 0};
    if (!is_small_and_plain(nest) || !only_way_into(analyses, ir_loop_header(nest)) ||
        !add_sizes_of(&s, nest))
        s.count = 0;
    return s;
}

/* Outer loops may make one trip more. With one limit for all, LLVM would test `(n | m) < 8`, and
 * then not see the bound on either. */
static LLVMValueRef build_is_tiny(const Sizes *s, LLVMBasicBlockRef block) {
    LLVMValueRef before = LLVMGetBasicBlockTerminator(block), all = NULL;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(before));
    LLVMPositionBuilderBefore(builder, before);
    for (unsigned i = 0; i < s->count; i++) {
        LLVMValueRef size =
            LLVMBuildFreeze(builder, scev_expand(s->evolution, s->sizes[i], before), "");
        LLVMValueRef is_tiny = LLVMBuildICmp(
            builder, LLVMIntULT, size,
            LLVMConstInt(LLVMTypeOf(size), TINY_TRIPS + !s->is_innermost[i], false), "weft.tiny");
        all = all ? LLVMBuildAnd(builder, all, is_tiny, "") : is_tiny;
    }
    LLVMDisposeBuilder(builder);
    return all;
}

static unsigned count_accesses(const IrLoop *loop) {
    unsigned count = 0;
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            count += pointer_of(inst) != NULL;
    return count;
}

/* A loop of a few instructions can be a third slower where it straddles two lines of code. */
static void keep_bare(LLVMContextRef context, IrLoop *loop) {
    LLVMMetadataRef id = loop_id_without(context, ir_loop_id(loop), "llvm.loop.vectorize.");
    id = loop_id_without(context, id, "weft.loop.");
    id = loop_id_with_number(context, id, LOOP_IS_VECTORIZED, 1);
    if (ir_loop_child_count(loop) > 0 || count_accesses(loop) > MOST_ACCESSES_LAID_FLAT)
        id = loop_id_with(context, id, "llvm.loop.unroll.disable", NULL, 0);
    else
        id = loop_id_with_number(context,
                                 loop_id_with(context, id, LOOP_NO_RUNTIME_UNROLLING, NULL, 0),
                                 "llvm.loop.align", 32);
    ir_loop_set_id(loop, id);
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        keep_bare(context, ir_loop_child(loop, i));
}

/* Returns the block that branches to the copy or to the nest; null if there is no copy. */
static LLVMBasicBlockRef add_bare_copy(Analyses *analyses, const Sizes *s,
                                       LLVMBasicBlockRef test_block) {
    IrLoop *nest = s->nest;
    if (s->count == 0 || ir_loop_child_count(nest) == 0)
        return NULL;
    LLVMContextRef context = ir_context(ir_loop_function(nest));
    LLVMBasicBlockRef fork = ir_loop_isolate(analyses, nest);
    IrLoop *copy = copy_nest(analyses, nest, build_is_tiny(s, test_block ?: fork));
    keep_bare(context, copy);
    report_origin(loop_report(analyses, copy), FROM_TINY_SIZES);
    ir_loop_set_id(nest, loop_id_with(context, ir_loop_id(nest), LOOP_HAS_TINY_COPY, NULL, 0));
    return fork;
}

static bool is_past_test_of_size(IrLoop *loop) {
    for (; loop; loop = ir_loop_parent(loop))
        if (loop_id_property(ir_loop_id(loop), LOOP_HAS_TINY_COPY) ||
            loop_id_property(ir_loop_id(loop), LOOP_REORDERED))
            return true;
    return false;
}

void set_tiny_nest_apart(Analyses *analyses, IrLoop *loop) {
    if (is_past_test_of_size(loop) || ir_has_attribute(ir_loop_function(loop), "optsize"))
        return;
    Sizes sizes = sizes_of(analyses, loop);
    while (sizes.count > 0 && ir_loop_parent(sizes.nest)) {
        Sizes wider = sizes_of(analyses, ir_loop_parent(sizes.nest));
        if (wider.count == 0)
            break;
        sizes = wider;
    }
    add_bare_copy(analyses, &sizes, NULL);
}

static void replace_branch(LLVMBasicBlockRef block, LLVMValueRef condition, LLVMBasicBlockRef then,
                           LLVMBasicBlockRef otherwise) {
    LLVMValueRef old = LLVMGetBasicBlockTerminator(block);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(old));
    LLVMPositionBuilderBefore(builder, old);
    if (condition)
        LLVMBuildCondBr(builder, condition, then, otherwise);
    else
        LLVMBuildBr(builder, otherwise);
    LLVMInstructionEraseFromParent(old);
    LLVMDisposeBuilder(builder);
}

/* The ways out of a guard join, and LLVM looks for a loop's bounds only as far back as a join. */
void set_tiny_fallback_apart(Analyses *analyses, IrLoop *nest, LLVMBasicBlockRef ahead) {
    Sizes sizes = sizes_of(analyses, nest);
    LLVMBasicBlockRef fork = add_bare_copy(analyses, &sizes, ahead);
    if (!fork || !ahead)
        return;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork);
    replace_branch(ahead, LLVMGetCondition(branch), LLVMGetSuccessor(branch, 0),
                   LLVMGetSuccessor(LLVMGetBasicBlockTerminator(ahead), 0));
    replace_branch(fork, NULL, NULL, LLVMGetSuccessor(branch, 1));
    analyses_invalidate(analyses, ir_loop_function(nest));
}
