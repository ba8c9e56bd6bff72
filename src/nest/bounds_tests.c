/* Make a nest's tests of its subscripts once, for all iterations, and then run it without them.
 *
 *     for (i = 0; i < n; i++)                  if (n <= rows && m <= columns)
 *         for (j = 0; j < m; j++)      =>          the nest with no tests
 *             assert(i < rows && j < columns)  else the nest as it was
 *
 * Each test must be linear in the counters, and be made in every iteration. A program that does not
 * fail then passes the check. */
#include "nest/bounds_tests.h"

#include "bridge/rewrite.h"
#include "counters/widening.h"
#include "depend/build_checks.h"
#include "depend/heat.h"
#include "depend/latch_tests.h"
#include "depend/subscripts.h"
#include "depend/unset.h"
#include "nest/nests.h"
#include "nest/read/read.h"
#include "report/report.h"
#include "target/function_options.h"
#include "tiny/tiny_nests.h"

enum { MAX_BLOCKS = 64, MAX_TESTS = 32, MAX_CHECKS = 64, MAX_IN_FUNCTION = 32 };
static const int64_t LARGEST = INT64_C(1) << 60; /* so that a value is what its polynomial is */

typedef struct {
    Nest *nest;
    ValueVec branches;
    PolynomialVec assumed;
    CheckVec checks;
} Tests;

static void assume_ordered(Tests *t, IrLoop *loop, Polynomial lesser, Polynomial greater) {
    Polynomial gap = poly_subtract(t->nest, greater, lesser);
    vec_push(t->nest->arena, &t->assumed, poly_extreme(t->nest, gap, loop, false, &t->assumed));
}

static Polynomial side_of(Tests *t, LLVMValueRef compare, unsigned index, bool is_signed) {
    Evolution *evolution = t->nest->evolution;
    Scev *side = scev_of(evolution, LLVMGetOperand(compare, index));
    LLVMTypeRef word = LLVMInt64TypeInContext(ir_context(compare));
    return poly_from_scev(t->nest, scev_extend(evolution, side, word, is_signed), &t->assumed);
}

/* LLVM writes `i < n` as `i != n` where `i` rises to it. */
static bool require_comparison(Tests *t, IrLoop *loop, LLVMValueRef compare, bool outcome) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(compare, 0));
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
    predicate = outcome ? predicate : inverse_predicate(predicate);
    if (!type_is_integer(type) || LLVMGetIntTypeWidth(type) > 64 || predicate == LLVMIntEQ)
        return false;
    bool is_signed = is_signed_order(predicate) || predicate == LLVMIntNE;
    Polynomial a = side_of(t, compare, 0, is_signed), b = side_of(t, compare, 1, is_signed);
    bool is_less =
        predicate == LLVMIntNE ? !poly_has_counter(t->nest, b) : is_upper_bound(predicate);
    Polynomial lesser = is_less ? a : b, greater = is_less ? b : a;
    assume_ordered(t, loop, poly_constant(t->nest, is_signed ? -LARGEST : 0), lesser);
    assume_ordered(t, loop, poly_offset(t->nest, lesser, !holds_if_equal(predicate)), greater);
    assume_ordered(t, loop, greater, poly_constant(t->nest, LARGEST));
    return true;
}

static bool require(Tests *t, IrLoop *loop, LLVMValueRef condition, bool outcome,
                    unsigned *budget) {
    if (!LLVMIsAInstruction(condition) || !spend(budget))
        return false;
    if (LLVMIsAFreezeInst(condition))
        return require(t, loop, LLVMGetOperand(condition, 0), outcome, budget);
    LLVMValueRef second = second_conjunct(condition, outcome);
    if (second)
        return require(t, loop, LLVMGetOperand(condition, 0), outcome, budget) &&
               require(t, loop, second, outcome, budget);
    return LLVMIsAICmpInst(condition) && require_comparison(t, loop, condition, outcome);
}

/* LLVM moves a test out of an inner loop where it can, to just behind that loop's guard. */
static bool is_always_made(Analyses *analyses, const IrLoop *loop, LLVMBasicBlockRef block) {
    if (ir_dominates(analyses, block, ir_loop_latch(loop)))
        return true;
    LLVMBasicBlockRef guard = only_way_into(analyses, block);
    if (!guard || !ir_dominates(analyses, guard, ir_loop_latch(loop)))
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(guard);
    LLVMValueRef condition =
        LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    bool leads_to_loop = false;
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        leads_to_loop |= ir_dominates(analyses, block, ir_loop_header(ir_loop_child(loop, i)));
    return leads_to_loop && condition && LLVMIsAICmpInst(condition) && !is_in(loop, condition);
}

/* False if a loop has a pragma, or can be left other than by its latch or by failing a test. */
static bool find_tests(Tests *t, IrLoop *root) {
    Analyses *analyses = t->nest->analyses;
    each_loop_block (block, root) {
        IrLoop *loop = ir_loop_of_block(analyses, block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        LLVMBasicBlockRef exit = exit_from(loop, block), latch = ir_loop_latch(loop);
        if (block == ir_loop_header(loop) && is_marked_loop(loop))
            return false;
        if (!exit || block == latch)
            continue;
        if (!latch || !LLVMIsABranchInst(branch) || !is_always_made(analyses, loop, block) ||
            !is_error_path(t->nest->arena, root, exit))
            return false;
        vec_push(t->nest->arena, &t->branches, branch);
    }
    return t->branches.count > 0 && t->branches.count <= MAX_TESTS;
}

static bool stays_if_true(Analyses *analyses, LLVMValueRef branch) {
    return ir_loop_contains(ir_loop_of_block(analyses, LLVMGetInstructionParent(branch)),
                            LLVMGetSuccessor(branch, 0));
}

/* A counter that is read as wide, for a limit that is checked to be low enough. */
typedef struct {
    IrLoop *loop;
    LLVMValueRef extension, sum;
    int64_t greatest;
} Widened;
typedef VEC(Widened) WidenedVec;

static void find_narrow_counters(Nest *nest, IrLoop *loop, WidenedVec *found) {
    LLVMValueRef extension = find_narrow_counter(nest->analyses, loop);
    if (extension)
        vec_push(nest->arena, found,
                 (Widened){loop, extension, NULL, greatest_safe_limit(extension)});
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        find_narrow_counters(nest, ir_loop_child(loop, i), found);
}

static bool find_checks_of_wide(Tests *t, IrLoop *root, WidenedVec counters) {
    Nest *nest = t->nest;
    nest->evolution = private_evolution(nest->arena, nest->analyses, nest->function);
    nest->ends_at_latches = true;
    vec_each (counter, counters) {
        Scev *limit = scev_of(nest->evolution, test_at_latch(counter.loop).limit);
        limit = scev_extend(nest->evolution, limit, LLVMInt64TypeInContext(ir_context(counter.sum)),
                            false);
        Polynomial value = poly_from_scev(nest, limit, &t->assumed);
        assume_ordered(t, counter.loop, (Polynomial){0}, value);
        assume_ordered(t, counter.loop, value, poly_constant(nest, counter.greatest));
    }
    vec_each (branch, t->branches) {
        IrLoop *loop = innermost_around(nest, branch);
        if (is_optional_within(nest->analyses, loop, root) ||
            !require(t, loop, LLVMGetCondition(branch), stays_if_true(nest->analyses, branch),
                     &(unsigned){EXPRESSION_BUDGET}))
            return false;
    }
    return add_assumptions(nest, &t->checks, t->assumed) && t->checks.count <= MAX_CHECKS;
}

static bool find_checks(Tests *t, IrLoop *root) {
    WidenedVec counters = {0};
    find_narrow_counters(t->nest, root, &counters);
    vec_each (counter, counters)
        counters.items[counter_index].sum = widen_counter(counter.extension);
    bool has_checks = find_checks_of_wide(t, root, counters);
    vec_each (counter, counters)
        narrow_counter(t->nest->analyses, counter.sum);
    return has_checks;
}

static void version_nest(Tests *t, IrLoop *root) {
    Nest *nest = t->nest;
    Analyses *analyses = nest->analyses;
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(ir_loop_isolate(analyses, root));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(entry));
    LLVMPositionBuilderBefore(builder, entry);
    Map values = {0};
    ScevVec inputs = inputs_of_checks(nest, t->checks);
    vec_each (scev, inputs)
        map_put(nest->arena, &values, scev, scev_expand(nest->evolution, scev, entry));
    Checker checker = start_checks(nest, t->checks, 1, builder, &values);
    LLVMTypeRef flag = LLVMInt1TypeInContext(ir_context(entry));
    LLVMValueRef all_pass = build_checks(&checker, NULL, NULL, LLVMConstAllOnes(flag));
    set_nest_aside(analyses, copy_nest(analyses, root, LLVMBuildNot(builder, all_pass, "")));
    LLVMDisposeBuilder(builder);
    vec_each (branch, t->branches)
        LLVMSetCondition(branch, LLVMConstInt(flag, stays_if_true(analyses, branch), false));
    report_remark(report_origin(loop_report(analyses, root), FROM_VERSIONING, 1),
                  NEST_TESTED_AHEAD);
}

static bool try_nest(Analyses *analyses, IrLoop *root) {
    if (ir_loop_child_count(root) == 0 || ir_loop_block_count(root) > MAX_BLOCKS ||
        ends_only_at_latch(root) || !only_way_into(analyses, ir_loop_header(root)) ||
        !is_small_and_plain(root))
        return false;
    Arena *arena = arena_new();
    Tests t = {.nest = nest_new(arena, analyses, NULL, root)};
    bool is_possible =
        find_tests(&t, root) && !is_cold_loop(analyses, root) && find_checks(&t, root) &&
        bisect_allows(ir_context(t.nest->function), pass_bounds_tests.name, "tests of a nest");
    if (is_possible)
        version_nest(&t, root);
    arena_free(arena);
    return is_possible;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!may_reorder_nests(function, analyses) || skips_pass(function, "nest-tests"))
        return false;
    Arena *arena = arena_new();
    IrLoopVec loops = {0};
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        vec_push(arena, &loops, ir_function_loop(analyses, function, i));
    unsigned changed = 0;
    vec_each (loop, loops) {
        if (changed < MAX_IN_FUNCTION && try_nest(analyses, loop))
            changed++;
        else
            for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
                vec_push(arena, &loops, ir_loop_child(loop, i));
    }
    arena_free(arena);
    if (changed > 0)
        ir_set_string_attribute(function, UNTIDY_ATTRIBUTE, "");
    return changed > 0;
}

const IrPass pass_bounds_tests = {.name = "weft-bounds-tests", .run_on_function = run};
