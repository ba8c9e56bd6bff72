/* Do the assignments of `where` and `forall` in one pass.
 *
 *     do i: m(i) = a(i) > 0
 *     do i: if (m(i)) t(k++) = a(i) / b(i)      =>      do i: if (a(i) > 0) a(i) = a(i) / b(i)
 *     do i: if (m(i)) a(i) = t(k++)
 *
 * Flang saves the values, and the mask, whenever they mention the array that is assigned. That is
 * needless if each iteration reads no element of it but its own. The last store then moves up into
 * the place of the one to `t`; and a mask that one nest alone reads is computed there.
 *
 * Flang makes the two nests around `t` from one tree, so they run under the same conditions. */
#include "depend/clobbers.h"
#include "runtime/copied_sections.h"
#include "runtime/runtime.h"
#include "target/function_options.h"

/* The writer's loads are about to take turns with the reader's stores. */
static bool can_interleave(Temporary *t) {
    vec_each (load, t->loads)
        vec_each (store, t->stores)
            if (!is_in_innermost(&t->writer.special, load) &&
                !is_in_innermost(&t->reader.special, load) &&
                may_clobber(t->s.analyses, store, load, TRUST_TYPES) &&
                !((is_in_innermost(&t->writer.general, load) ||
                   is_in_innermost(&t->reader.general, load)) &&
                  meet_in_one_iteration_only(&t->s, load, store)))
                return false;
    return true;
}

/* LLVM deletes the nest. Its accesses go now, so that the next temporary does not count them. */
static void drop_nest(Arena *arena, IrLoop *loop) {
    LLVMValueRef test = LLVMGetBasicBlockTerminator(ir_loop_header(loop));
    LLVMSetCondition(test, LLVMConstNull(LLVMTypeOf(LLVMGetCondition(test))));
    ValueVec accesses = {0};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (pointer_of(inst) || LLVMIsAGetElementPtrInst(inst))
                vec_push(arena, &accesses, inst);
    vec_each (access, accesses) {
        if (!LLVMIsAStoreInst(access))
            LLVMReplaceAllUsesWith(access, LLVMGetPoison(LLVMTypeOf(access)));
        LLVMInstructionEraseFromParent(access);
    }
}

static bool move_value(Temporary *t, LLVMValueRef value, const Versions *from, const Versions *to) {
    const Site *sites[] = {&to->general, &to->special};
    unsigned count = to->special.access ? 2 : 1;
    for (unsigned i = 0; i < count; i++)
        if (!count_alike(&t->s, &from->general, sites[i]) ||
            !copy_to_site(t, value, &from->general, sites[i], NULL))
            return false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(value));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef copy = copy_to_site(t, value, &from->general, sites[i], builder);
        if (LLVMIsALoadInst(sites[i]->access))
            LLVMReplaceAllUsesWith(sites[i]->access, copy);
        LLVMInstructionEraseFromParent(sites[i]->access);
    }
    LLVMDisposeBuilder(builder);
    drop_nest(t->s.arena, outermost_loop(&from->general));
    if (from->special.access && from->special.depth == 1)
        drop_nest(t->s.arena, from->special.loops[0]);
    return true;
}

/* Its index is one less than a count of its own, and none of the loops' counters. */
static bool is_packed(const Site *site) {
    LLVMValueRef address = pointer_of(site->access);
    LLVMValueRef index = LLVMGetOperand(address, LLVMGetNumOperands(address) - 1);
    LLVMValueRef count = LLVMIsABinaryOperator(index) ? LLVMGetOperand(index, 0) : NULL;
    return count && is_header_phi(site->loops[0], count) &&
           LLVMGetNextInstruction(count) == site->counters[0];
}

static bool skip_values(Temporary *t) {
    return is_packed(&t->writer.general) && is_packed(&t->reader.general) &&
           find_other_accesses(t) && t->stores.count == 1 &&
           ir_only_user(t->reader.general.access) == t->stores.items[0] &&
           LLVMGetOperand(t->stores.items[0], 0) == t->reader.general.access && can_interleave(t) &&
           move_value(t, t->stores.items[0], &t->reader, &t->writer);
}

static void skip_mask(Temporary *t) {
    LLVMValueRef store = t->writer.general.access, load = t->reader.general.access;
    LLVMValueRef mask = LLVMGetOperand(store, 0);
    LLVMBasicBlockRef first = LLVMGetSuccessor(
        LLVMGetBasicBlockTerminator(ir_loop_header(t->reader.general.loops[0])), 0);
    IrLoop *loop = t->writer.general.loops[0];
    if (!ir_dominates(t->s.analyses, LLVMGetInstructionParent(store), ir_loop_latch(loop)) ||
        LLVMGetInstructionParent(load) != first || !find_other_accesses(t))
        return;
    vec_each (other, t->stores)
        if (LLVMGetInstructionParent(other) == first)
            return;
    if (have_same_form(&t->s, pointer_of(store), pointer_of(load)) && can_interleave(t))
        move_value(t, mask, &t->writer, &t->reader);
}

static bool is_mask(const Temporary *t) {
    LLVMValueRef test = LLVMIsAICmpInst(ir_only_user(t->reader.general.access));
    return test && LLVMIsABranchInst(ir_only_user(test));
}

static void skip_temporary(Temporary *t) {
    if (is_mask(t))
        skip_mask(t);
    else if (is_packed(&t->writer.general))
        skip_values(t);
    else
        skip_copy(t);
}

static bool is_wanted(LLVMValueRef function) {
    return is_fortran_module(LLVMGetGlobalParent(function)) && options_of(function).vectorize &&
           !skips_pass(function, "masked-assignments");
}

static bool mark_loops(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    bool has_changed = false;
    if (is_wanted(function))
        each_ir_block (block, function)
            has_changed |= mark_implied_loop(block);
    return has_changed;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!is_wanted(function))
        return false;
    Arena *arena = arena_new();
    ValueVec allocations = {0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (ir_calls_exactly(inst, "malloc"))
                vec_push(arena, &allocations, inst);
    /* A mask comes before its values, and has one reader less once they are gone. */
    vec_each_reversed (allocation, allocations) {
        Temporary t = {{arena, analyses, .start = allocation}, .allocation = allocation};
        if (find_sites(&t))
            skip_temporary(&t);
    }
    finish_implied_loops(analyses, function);
    arena_free(arena);
    return true;
}

const IrPass pass_implied_loops = {.name = "weft-implied-loops", .run_on_function = mark_loops};
const IrPass pass_masked_assignments = {.name = "weft-masked-assignments", .run_on_function = run};
