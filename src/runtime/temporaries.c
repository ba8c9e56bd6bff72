/* Compute the argument of `maxval` and its kin where it is compared.
 *
 *     t = malloc(...)
 *     do i: t(i) = abs(x(i))
 *     do i: if (t(i) > m) ...          =>      do i: if (abs(x(i)) > m) ...
 *     free(t)
 *
 * Flang makes that array for any expression. LLVM removes what is left of it. */
#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/clobbers.h"
#include "runtime/runtime.h"
#include "support/map.h"
#include "target/function_options.h"

enum { MAX_RANK = 4, MAX_BLOCKS = 64, MAX_USES = 32, MAX_IN_FUNCTION = 32 };

/* The loops that an access walks the array in, innermost first. */
typedef struct {
    IrLoop *loops[MAX_RANK];
    Scev *steps[MAX_RANK], *start;
    unsigned rank;
} Walk;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    Evolution *evolution;
    LLVMValueRef allocation, release, store;
    LLVMValueRef special_store; /* in flang's copy of the loop for contiguous arrays; or null */
    ValueVec loads;
    ValueVec writers; /* all else that writes while the array is in use */
    Walk written;
} Temporary;

static bool only_ranks(LLVMValueRef load) {
    each_ir_use (use, load) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsACmpInst(user) && !LLVMIsASelectInst(user) && !LLVMIsAPHINode(user) &&
            !ir_calls(user, "llvm.smin.") && !ir_calls(user, "llvm.smax.") &&
            !ir_calls(user, "llvm.minnum.") && !ir_calls(user, "llvm.maxnum."))
            return false;
    }
    return true;
}

static bool find_uses(Temporary *t) {
    ValueVec pointers = {0};
    vec_push(t->arena, &pointers, t->allocation);
    vec_each (pointer, pointers) {
        each_ir_use (use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            bool is_access = pointer_of(user) == pointer && !LLVMGetVolatile(user);
            if (LLVMIsAGetElementPtrInst(user) && pointers.count < MAX_USES)
                vec_push(t->arena, &pointers, user);
            else if (is_access && LLVMIsALoadInst(user) && only_ranks(user))
                vec_push(t->arena, &t->loads, user);
            else if (is_access && LLVMIsAStoreInst(user) && !t->special_store &&
                     LLVMGetOperand(user, 0) != pointer)
                *(t->store ? &t->special_store : &t->store) = user;
            else if (!t->release && LLVMIsACallInst(user) &&
                     !strcmp(ir_name(LLVMGetCalledValue(user)), "free"))
                t->release = user;
            else
                return false;
        }
    }
    return t->store && t->release && t->loads.count > 0;
}

/* All that may run from one instruction on, until the array is freed. False if that is too much. */
static bool list_until_release(const Temporary *t, LLVMValueRef from, ValueVec *insts) {
    ValueVec starts = {0};
    Map seen = {0};
    vec_push(t->arena, &starts, LLVMGetNextInstruction(from));
    vec_each (inst, starts) {
        for (; inst != t->release && !LLVMIsATerminatorInst(inst);
             inst = LLVMGetNextInstruction(inst))
            vec_push(t->arena, insts, inst);
        if (inst != t->release && (starts.count > MAX_BLOCKS || !LLVMIsABranchInst(inst)))
            return false;
        for (unsigned i = 0; inst != t->release && i < LLVMGetNumSuccessors(inst); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(inst, i);
            if (!map_get(&seen, next))
                vec_push(t->arena, &starts, LLVMGetFirstInstruction(next));
            map_put(t->arena, &seen, next, next);
        }
    }
    return true;
}

static bool follows_store(const Temporary *t, LLVMValueRef load) {
    ValueVec later = {0};
    if (!list_until_release(t, load, &later))
        return false;
    vec_each (inst, later)
        if (inst == t->store || inst == t->special_store)
            return false;
    return true;
}

static bool read_walk(const Temporary *t, LLVMValueRef access, Walk *walk) {
    IrLoop *around = ir_loop_of_block(t->analyses, LLVMGetInstructionParent(t->allocation));
    *walk = (Walk){.start = scev_of(t->evolution, pointer_of(access))};
    for (IrLoop *loop = ir_loop_of_block(t->analyses, LLVMGetInstructionParent(access));
         loop != around; loop = ir_loop_parent(loop)) {
        Induction address = loop ? induction_of(walk->start, loop) : (Induction){0};
        if (!address.step || walk->rank == MAX_RANK || !ends_only_at_latch(loop) ||
            !only_way_into(t->analyses, ir_loop_header(loop)))
            return false;
        walk->loops[walk->rank] = loop;
        walk->steps[walk->rank++] = address.step;
        walk->start = address.start;
    }
    return true;
}

static Scev *plus_one(const Temporary *t, Scev *count) {
    return scev_subtract(t->evolution, count,
                         scev_of(t->evolution, LLVMConstAllOnes(scev_type(count))));
}

/* A loop that counts down from `n` while that is over 1 goes round `n - min(1, n)` times. */
static Scev *start_of_countdown(const Temporary *t, Scev *back_edges) {
    int64_t least, greatest;
    if (scev_kind(back_edges) != SCEV_ADD || scev_operand_count(back_edges) != 2)
        return NULL;
    Scev *start = scev_operand(back_edges, 1),
         *end = scev_subtract(t->evolution, start, back_edges);
    bool is_minimum = scev_kind(end) == SCEV_OTHER && scev_operand_count(end) == 2 &&
                      scev_operand(end, 1) == start &&
                      scev_kind(scev_operand(end, 0)) == SCEV_CONSTANT &&
                      scev_constant(scev_operand(end, 0)) == 1;
    return is_minimum && scev_signed_range(t->evolution, end, &least, &greatest) && greatest == 1
               ? start
               : NULL;
}

/* Flang gives an empty array extents of 0, with which no loop runs. Null if unknown. */
static Scev *trips_of_row(const Temporary *t, IrLoop *loop) {
    Scev *back_edges = back_edges_of_loop(t->evolution, loop).exact;
    if (!back_edges || scev_type(back_edges) != scev_type(t->written.steps[0]))
        return NULL;
    Scev *trips = start_of_countdown(t, back_edges) ?: plus_one(t, back_edges);
    LLVMValueRef choice = scev_value(trips) ? LLVMIsASelectInst(scev_value(trips)) : NULL;
    return choice && LLVMIsNull(LLVMGetOperand(choice, 1))
               ? scev_of(t->evolution, LLVMGetOperand(choice, 2))
               : trips;
}

/* LLVM sees through a maximum only if that is all there is to one side. */
static bool is_no_longer(const Temporary *t, IrLoop *loop, Scev *trips, Scev *row) {
    return trips == row || scev_holds_on_entry(t->evolution, loop, LLVMIntSLE, trips, row) ||
           scev_holds_on_entry(t->evolution, loop, LLVMIntSLE, plus_one(t, trips),
                               plus_one(t, row));
}

/* Whether a load goes through the elements as the store did, or reads the first. The rows must lie
 * end to end. A valid program reads only what was written, so the last dimension needs no bound. */
static bool walks_alike(const Temporary *t, const Walk *read) {
    const Walk *written = &t->written;
    if (read->start != written->start || (read->rank > 0 && read->rank != written->rank))
        return false;
    for (unsigned i = 0; i < written->rank; i++) {
        if (read->rank > 0 && read->steps[i] != written->steps[i])
            return false;
        if (i + 1 == written->rank)
            break;
        Scev *row = trips_of_row(t, written->loops[i]);
        Scev *seen = read->rank > 0 ? trips_of_row(t, read->loops[i]) : row;
        if (!row || !seen ||
            scev_multiply(t->evolution, row, written->steps[i]) != written->steps[i + 1] ||
            !is_no_longer(t, read->loops[i], seen, row))
            return false;
    }
    return scev_kind(written->steps[0]) == SCEV_CONSTANT;
}

/* The dimension that a phi counts in by a constant step; or MAX_RANK. */
static unsigned dimension_of(const Temporary *t, LLVMValueRef phi, int64_t *step) {
    for (unsigned i = 0; i < t->written.rank; i++) {
        if (LLVMGetInstructionParent(phi) != ir_loop_header(t->written.loops[i]))
            continue;
        *step = induction_of(scev_of(t->evolution, phi), t->written.loops[i]).constant_step;
        return *step && type_is_integer(LLVMTypeOf(phi)) ? i : MAX_RANK;
    }
    return MAX_RANK;
}

static LLVMValueRef start_of(const Temporary *t, LLVMValueRef phi) {
    return ir_incoming_value(phi, only_way_into(t->analyses, LLVMGetInstructionParent(phi)));
}

static bool is_at_hand(const Temporary *t, LLVMValueRef value, LLVMValueRef load) {
    return !LLVMIsAInstruction(value) || (!is_in(t->written.loops[t->written.rank - 1], value) &&
                                          ir_dominates(t->analyses, LLVMGetInstructionParent(value),
                                                       LLVMGetInstructionParent(load)));
}

static bool can_repeat(const Temporary *t, LLVMValueRef value, LLVMValueRef load,
                       unsigned *budget) {
    int64_t step;
    if (is_at_hand(t, value, load))
        return true;
    if (!spend(budget))
        return false;
    if (LLVMIsAPHINode(value))
        return dimension_of(t, value, &step) < MAX_RANK &&
               can_repeat(t, start_of(t, value), load, budget);
    if (ir_has_side_effects(value) || LLVMIsAAllocaInst(value) || LLVMIsAFreezeInst(value) ||
        (ir_reads_memory(value) && !LLVMIsALoadInst(value)))
        return false;
    for (unsigned i = 0; LLVMIsALoadInst(value) && i < t->writers.count; i++)
        if (may_clobber(t->analyses, t->writers.items[i], value, TRUST_TYPES))
            return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!can_repeat(t, LLVMGetOperand(value, i), load, budget))
            return false;
    return true;
}

/* A loop, and its copy for when `condition` says that some strides are those of single elements. */
typedef struct {
    const Temporary *t;
    LLVMValueRef condition;
    IrLoop *general, *special;
    unsigned budget;
} Twins;

static bool is_implied(const Twins *twins, LLVMValueRef condition, Scev *stride, Scev *size) {
    Evolution *evolution = twins->t->evolution;
    if (LLVMIsAICmpInst(condition))
        return LLVMGetICmpPredicate(condition) == LLVMIntEQ &&
               scev_of(evolution, LLVMGetOperand(condition, 0)) == stride &&
               scev_of(evolution, LLVMGetOperand(condition, 1)) == size;
    bool is_both = LLVMIsAInstruction(condition) &&
                   (LLVMGetInstructionOpcode(condition) == LLVMAnd ||
                    (LLVMIsASelectInst(condition) && LLVMIsNull(LLVMGetOperand(condition, 2))));
    return is_both && (is_implied(twins, LLVMGetOperand(condition, 0), stride, size) ||
                       is_implied(twins, LLVMGetOperand(condition, 1), stride, size));
}

static bool are_twins(Twins *twins, LLVMValueRef general, LLVMValueRef special);

static bool walk_together(Twins *twins, LLVMValueRef general, LLVMValueRef special) {
    Induction a = induction_of(scev_of(twins->t->evolution, general), twins->general);
    Induction b = induction_of(scev_of(twins->t->evolution, special), twins->special);
    return a.step && b.step &&
           (a.step == b.step || is_implied(twins, twins->condition, a.step, b.step)) &&
           (a.start == b.start || (scev_value(a.start) && scev_value(b.start) &&
                                   are_twins(twins, scev_value(a.start), scev_value(b.start))));
}

/* Nothing writes what the general one loads, or it could not be repeated. */
static bool are_twins(Twins *twins, LLVMValueRef general, LLVMValueRef special) {
    if (general == special || walk_together(twins, general, special))
        return true;
    if (!LLVMIsAInstruction(general) || !LLVMIsAInstruction(special) || !spend(&twins->budget) ||
        LLVMGetInstructionOpcode(general) != LLVMGetInstructionOpcode(special) ||
        LLVMTypeOf(general) != LLVMTypeOf(special) ||
        LLVMGetNumOperands(general) != LLVMGetNumOperands(special))
        return false;
    bool are_alike =
        LLVMIsABinaryOperator(general) || LLVMIsAUnaryOperator(general) ||
        LLVMIsACastInst(general) || LLVMIsAIntrinsicInst(general) ||
        (LLVMIsALoadInst(general) && !is_at_hand(twins->t, general, twins->t->loads.items[0]));
    for (int i = 0; are_alike && i < LLVMGetNumOperands(general); i++)
        are_alike = are_twins(twins, LLVMGetOperand(general, i), LLVMGetOperand(special, i));
    return are_alike;
}

/* Puts the general store first. Returns the condition under which the other runs, or null. */
static LLVMValueRef sort_stores(Temporary *t) {
    LLVMValueRef stores[] = {t->store, t->special_store};
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_common_dominator(
        t->analyses, LLVMGetInstructionParent(stores[0]), LLVMGetInstructionParent(stores[1])));
    for (unsigned i = 0; i < 2 && LLVMIsABranchInst(branch) && LLVMIsConditional(branch); i++) {
        LLVMBasicBlockRef then = LLVMGetSuccessor(branch, 0);
        if (only_way_into(t->analyses, then) != LLVMGetInstructionParent(branch) ||
            !ir_dominates(t->analyses, then, LLVMGetInstructionParent(stores[i])))
            continue;
        t->special_store = stores[i];
        t->store = stores[!i];
        return LLVMGetCondition(branch);
    }
    return NULL;
}

static bool stores_the_same(const Temporary *t, LLVMValueRef condition) {
    Walk special;
    if (!condition || !read_walk(t, t->special_store, &special) || special.rank != 1 ||
        !walks_alike(t, &special))
        return false;
    Twins twins = {t, condition, t->written.loops[0], special.loops[0], EXPRESSION_BUDGET};
    return are_twins(&twins, LLVMGetOperand(t->store, 0), LLVMGetOperand(t->special_store, 0));
}

static bool can_skip(Temporary *t) {
    ValueVec in_use = {0};
    if (!find_uses(t))
        return false;
    LLVMValueRef condition = t->special_store ? sort_stores(t) : NULL;
    if (!list_until_release(t, t->allocation, &in_use) || !read_walk(t, t->store, &t->written) ||
        t->written.rank == 0 ||
        !ir_dominates(t->analyses, LLVMGetInstructionParent(t->store),
                      ir_loop_latch(t->written.loops[0])))
        return false;
    vec_each (inst, in_use)
        if (inst != t->store && inst != t->special_store && ir_writes_memory(inst))
            vec_push(t->arena, &t->writers, inst);
    unsigned in_loops = 0;
    LLVMValueRef stored = LLVMGetOperand(t->store, 0);
    vec_each (load, t->loads) {
        Walk read;
        if (LLVMTypeOf(load) != LLVMTypeOf(stored) || !read_walk(t, load, &read) ||
            !walks_alike(t, &read) || !follows_store(t, load) ||
            !can_repeat(t, stored, load, &(unsigned){EXPRESSION_BUDGET}))
            return false;
        in_loops += read.rank > 0;
    }
    return in_loops == 1 && (!t->special_store || stores_the_same(t, condition));
}

typedef struct {
    const Temporary *t;
    LLVMValueRef load, indices[MAX_RANK];
    IrLoop *loop; /* the load's, if it walks */
    bool is_sure; /* to run in each iteration. If not, nothing need have been stored */
    LLVMValueRef preheader_end;
    LLVMBuilderRef builder;
    Map copies;
} Repeater;

static LLVMValueRef repeat(Repeater *r, LLVMValueRef value);

static LLVMValueRef repeat_counter(Repeater *r, LLVMValueRef phi) {
    int64_t step = 0;
    LLVMValueRef index = r->indices[dimension_of(r->t, phi, &step)],
                 start = repeat(r, start_of(r->t, phi));
    if (!index)
        return start;
    bool moves = is_in(r->loop, index) || is_in(r->loop, start);
    LLVMPositionBuilderBefore(r->builder, moves ? r->load : r->preheader_end);
    index = LLVMBuildIntCast2(r->builder, index, LLVMTypeOf(phi), false, "");
    index =
        LLVMBuildMul(r->builder, index, LLVMConstInt(LLVMTypeOf(phi), (uint64_t)step, true), "");
    return LLVMBuildAdd(r->builder, start, index, "");
}

static LLVMValueRef repeat(Repeater *r, LLVMValueRef value) {
    LLVMValueRef copy = map_get(&r->copies, value);
    if (copy || is_at_hand(r->t, value, r->load))
        return copy ?: value;
    if (LLVMIsAPHINode(value)) {
        copy = repeat_counter(r, value);
    } else {
        copy = LLVMInstructionClone(value);
        bool moves = !r->is_sure;
        for (int i = 0; i < LLVMGetNumOperands(value); i++) {
            LLVMSetOperand(copy, i, repeat(r, LLVMGetOperand(value, i)));
            moves = moves || is_in(r->loop, LLVMGetOperand(copy, i));
        }
        LLVMPositionBuilderBefore(r->builder, moves ? r->load : r->preheader_end);
        LLVMInsertIntoBuilder(r->builder, copy);
    }
    map_put(r->t->arena, &r->copies, value, copy);
    return copy;
}

static void skip(Temporary *t) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(t->store));
    vec_each (load, t->loads) {
        Walk read;
        read_walk(t, load, &read);
        Repeater r = {t, load, .loop = read.loops[0], .builder = builder};
        r.is_sure = r.loop && runs_in_every_iteration(t->analyses, r.loop, load);
        for (unsigned i = read.rank; i-- > 0;)
            r.preheader_end =
                LLVMGetBasicBlockTerminator(ir_loop_isolate(t->analyses, read.loops[i]));
        for (unsigned i = 0; i < read.rank; i++)
            r.indices[i] = scev_expand(t->evolution, scev_iteration(t->evolution, read.loops[i]),
                                       i == 0 ? load : r.preheader_end);
        LLVMReplaceAllUsesWith(load, repeat(&r, LLVMGetOperand(t->store, 0)));
    }
    LLVMDisposeBuilder(builder);
    LLVMInstructionEraseFromParent(t->store);
    if (t->special_store)
        LLVMInstructionEraseFromParent(t->special_store);
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!is_fortran_module(LLVMGetGlobalParent(function)) || skips_pass(function, "temporaries"))
        return false;
    Arena *arena = arena_new();
    ValueVec allocations = {0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsACallInst(inst) && !strcmp(ir_name(LLVMGetCalledValue(inst)), "malloc"))
                vec_push(arena, &allocations, inst);
    unsigned skipped = 0;
    vec_each (allocation, allocations) {
        Temporary t = {arena, analyses, evolution_of(analyses, function), .allocation = allocation};
        if (skipped == MAX_IN_FUNCTION || !can_skip(&t))
            continue;
        skip(&t);
        evolution_discard(analyses, function);
        skipped++;
    }
    if (skipped > 0)
        ir_erase_dead_code(analyses, function);
    arena_free(arena);
    return skipped > 0;
}

const IrPass pass_skip_temporaries = {.name = "weft-skip-temporaries", .run_on_function = run};
