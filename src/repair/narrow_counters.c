/* Keep LLVM from assuming, with no check, that a short counter never wraps.
 *
 *     for (unsigned i = 0; i < n; i++) text[i] += key[i % 4];
 *
 * To LLVM both subscripts are extended counters, of 32 bits and of 2. Its vectorizer assumes that
 * neither wraps, and checks that ahead of the loop. But LLVM 22 drops the check of a counter that
 * starts no higher and steps no faster than another, whatever their widths
 * (SCEVWrapPredicate::implies), and so reads on past the key. The pass that forwards stores to the
 * next iteration relies on the same checks, and heeds no metadata.
 *
 * So the value that extends the shorter counter is frozen, which hides its form from both passes
 * and costs nothing. */
#include "bridge/scev.h"
#include "depend/loops.h"
#include "repair/repair.h"
#include "support/map.h"
#include "target/function_options.h"

enum { MAX_LOGIC = 3 }; /* a compare under more ands and ors is taken to decide an exit */

typedef struct {
    Arena *arena;
    Evolution *evolution;
    IrLoop *loop;
    Map linear, collected, visited; /* the answers so far of three searches */
    VEC(Scev *) extensions;
    Map at_risk; /* extensions, and the expressions around them */
    ValueVec origins;
} Counters;

static bool is_extension(Scev *scev) {
    return scev_kind(scev) == SCEV_ZERO_EXTEND || scev_kind(scev) == SCEV_SIGN_EXTEND;
}

static bool varies(const Counters *counters, Scev *scev) {
    return !scev_is_invariant(counters->evolution, scev, counters->loop);
}

/* Whether assumptions could turn it into a recurrence. A phi like `k = k % 4 + 1` may become one.
 */
static bool may_be_linear(Counters *counters, Scev *scev) {
    if (!varies(counters, scev) || scev_kind(scev) == SCEV_RECURRENCE)
        return true;
    if (scev_value(scev))
        return is_header_phi(counters->loop, scev_value(scev));
    const bool *known = map_get(&counters->linear, scev);
    if (known)
        return *known;
    bool *is_linear = NEW(counters->arena, bool);
    *is_linear = scev_kind(scev) != SCEV_OTHER || scev_is_truncation(scev);
    for (unsigned i = 0; i < scev_operand_count(scev); i++)
        *is_linear = *is_linear && may_be_linear(counters, scev_operand(scev, i));
    map_put(counters->arena, &counters->linear, scev, is_linear);
    return *is_linear;
}

static void collect_extensions(Counters *counters, Scev *scev) {
    if (!varies(counters, scev) || map_get(&counters->collected, scev))
        return;
    map_put(counters->arena, &counters->collected, scev, counters);
    if (is_extension(scev))
        vec_push(counters->arena, &counters->extensions, scev);
    for (unsigned i = 0; i < scev_operand_count(scev); i++)
        collect_extensions(counters, scev_operand(scev, i));
}

static unsigned counter_bits(Scev *extension) {
    return LLVMGetIntTypeWidth(scev_type(scev_operand(extension, 0)));
}

/* Its start (0) or step (1), if that is a constant. */
static bool read_term(Scev *extension, unsigned index, int64_t *term) {
    Scev *counter = scev_operand(extension, 0);
    if (scev_kind(counter) != SCEV_RECURRENCE ||
        scev_kind(scev_operand(counter, index)) != SCEV_CONSTANT)
        return false;
    *term = scev_constant(scev_operand(counter, index));
    return true;
}

/* For a counter that rises by a constant from a constant of at least 0; otherwise -1. */
static int64_t steps_before_wrap(Scev *extension) {
    unsigned bits = counter_bits(extension) - (scev_kind(extension) == SCEV_SIGN_EXTEND);
    int64_t start, step;
    if (bits > 62 || !read_term(extension, 0, &start) || !read_term(extension, 1, &step) ||
        start < 0 || step <= 0)
        return -1;
    return (((int64_t)1 << bits) - 1 - start) / step;
}

/* Whether LLVM may take the check of `wide` to cover `narrow` as well, when it does not. */
static bool seems_to_cover(Scev *wide, Scev *narrow) {
    if (scev_kind(wide) != scev_kind(narrow) || counter_bits(wide) <= counter_bits(narrow))
        return false;
    int64_t wide_step, narrow_step;
    bool knows_wide = read_term(wide, 1, &wide_step),
         knows_narrow = read_term(narrow, 1, &narrow_step);
    if ((knows_wide && wide_step < 0) || (knows_narrow && narrow_step < 0) ||
        (knows_wide && knows_narrow && narrow_step > wide_step))
        return false;
    return steps_before_wrap(wide) < 0 || steps_before_wrap(narrow) < steps_before_wrap(wide);
}

static bool is_at_risk(Counters *counters, Scev *scev) {
    const bool *known = map_get(&counters->at_risk, scev);
    if (known || !varies(counters, scev))
        return known && *known;
    bool *is_risky = NEW(counters->arena, bool);
    if (is_extension(scev) && map_get(&counters->collected, scev))
        vec_each (other, counters->extensions)
            *is_risky |= seems_to_cover(other, scev);
    for (unsigned i = 0; i < scev_operand_count(scev); i++)
        *is_risky |= is_at_risk(counters, scev_operand(scev, i));
    map_put(counters->arena, &counters->at_risk, scev, is_risky);
    return *is_risky;
}

/* Returns whether the value is at risk, and notes the first instructions on the way to it that are.
 * A phi of the header only hands on its value from the latch, which is searched in its own right.
 */
static bool find_origins(Counters *counters, LLVMValueRef value) {
    Scev *scev = is_in(counters->loop, value) ? scev_of(counters->evolution, value) : NULL;
    if (!scev || !is_at_risk(counters, scev))
        return false;
    if (is_header_phi(counters->loop, value) || map_get(&counters->visited, value))
        return true;
    map_put(counters->arena, &counters->visited, value, value);
    bool inherits = false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        inherits |= find_origins(counters, LLVMGetOperand(value, i));
    if (!inherits)
        vec_push(counters->arena, &counters->origins, value);
    return true;
}

static bool decides_exit(const IrLoop *loop, LLVMValueRef condition, unsigned depth) {
    each_ir_use (use, condition) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsABranchInst(user) && (!ir_loop_contains(loop, LLVMGetSuccessor(user, 0)) ||
                                        !ir_loop_contains(loop, LLVMGetSuccessor(user, 1))))
            return true;
        if (LLVMTypeOf(user) == LLVMTypeOf(condition) && !LLVMIsAPHINode(user) &&
            (depth == MAX_LOGIC || decides_exit(loop, user, depth + 1)))
            return true;
    }
    return false;
}

/* LLVM makes assumptions about addresses, carried values, and what decides the trip count. */
static bool is_analyzed(const IrLoop *loop, LLVMValueRef value, LLVMValueRef user) {
    return pointer_of(user) == value || is_header_phi(loop, user) ||
           (LLVMIsAICmpInst(user) && decides_exit(loop, user, 0));
}

static ValueVec find_values_to_hide(Arena *arena, Evolution *evolution, IrLoop *loop) {
    Counters counters = {arena, evolution, loop, .origins = {0}};
    ValueVec analyzed = {0};
    each_loop_block (block, loop) {
        each_ir_inst (user, block) {
            for (int j = 0; j < LLVMGetNumOperands(user); j++) {
                LLVMValueRef value = LLVMGetOperand(user, j);
                bool matters = is_in(loop, value) && is_analyzed(loop, value, user);
                Scev *scev = matters ? scev_of(evolution, value) : NULL;
                if (scev && may_be_linear(&counters, scev)) {
                    collect_extensions(&counters, scev);
                    vec_push(arena, &analyzed, value);
                }
            }
        }
    }
    vec_each (value, analyzed)
        find_origins(&counters, value);
    return counters.origins;
}

static void freeze(LLVMValueRef value) {
    LLVMValueRef next = LLVMGetNextInstruction(value);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(value));
    LLVMPositionBuilderBefore(builder, next);
    LLVMValueRef frozen = LLVMBuildFreeze(builder, value, "");
    LLVMReplaceAllUsesWith(value, frozen);
    LLVMSetOperand(frozen, 0, value);
    LLVMDisposeBuilder(builder);
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!options_of(function).vectorize)
        return false;
    Arena *arena = arena_new();
    IrLoopVec loops = innermost_loops(arena, analyses, function);
    ValueVec hidden = {0};
    vec_each (loop, loops) {
        ValueVec values = find_values_to_hide(arena, evolution_of(analyses, function), loop);
        vec_each (value, values)
            vec_push(arena, &hidden, value);
    }
    vec_each (value, hidden)
        freeze(value);
    arena_free(arena);
    return hidden.count > 0;
}

const IrPass pass_narrow_counters = {.name = "weft-narrow-counters", .run_on_function = run};
