/* Keep the threads of a Fortran loop from racing as they combine an array.
 *
 *     !$omp do simd reduction(+:bins)
 *
 * Flang makes two reductions of that, each with a private copy. The simd loop's copy should go into
 * the thread's, and that into the shared array, under __kmpc_reduce. Flang links the two where they
 * name one address. But unless the array is allocatable or a pointer, each makes a descriptor of
 * its own for it, so the simd loop's copy goes straight into the shared array, with no lock. This
 * hands that step the descriptor of the thread's copy.
 *
 * It reads the IR as flang 22 first writes it, where blocks and values still have telling names. */
#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "repair/repair.h"
#include "report/warn.h"
#include "support/text.h"
#include "support/vec.h"

typedef VEC(LLVMValueRef) ValueVec;

enum { REDUCE_COUNT = 2, REDUCE_LIST = 4 }; /* arguments of __kmpc_reduce and its nowait form */

static bool is_named(LLVMBasicBlockRef block, const char *prefix) {
    return string_after(LLVMGetBasicBlockName(block), prefix);
}

/* Whether a simd loop shares its directive with a worksharing loop, and does not just follow one.
 */
static bool is_worksharing(Analyses *analyses, LLVMBasicBlockRef simd_start) {
    LLVMBasicBlockRef block = simd_start;
    while (block && !is_named(block, "omp.wsloop.region") && !is_named(block, "omp_loop."))
        block = ir_immediate_dominator(analyses, block);
    return block && is_named(block, "omp.wsloop.region");
}

/* The loads with which the simd loop starts to combine each of its variables, the last one first.
 * There are none unless `reduce` ends a `do simd`. */
static ValueVec find_simd_copies(Arena *arena, Analyses *analyses, LLVMValueRef reduce) {
    ValueVec copies = {0}, none = {0};
    for (LLVMBasicBlockRef block = LLVMGetInstructionParent(reduce); block;
         block = ir_immediate_dominator(analyses, block)) {
        if (is_named(block, "omp.simd.region"))
            return is_worksharing(analyses, block) ? copies : none;
        if (is_named(block, "omp.wsloop.region"))
            return none;
        for (LLVMValueRef inst = LLVMGetLastInstruction(block); inst;
             inst = LLVMGetPreviousInstruction(inst)) {
            if (inst != reduce && ir_calls(inst, "__kmpc_reduce"))
                return none;
            if (string_after(ir_name(inst), "red.private.value"))
                vec_push(arena, &copies, inst);
        }
    }
    return none;
}

/* Null unless exactly one store writes there. */
static LLVMValueRef value_stored_at(LLVMValueRef address) {
    LLVMValueRef value = NULL;
    each_ir_use (use, address) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (!store || LLVMGetOperand(store, 1) != address)
            continue;
        if (value)
            return NULL;
        value = LLVMGetOperand(store, 0);
    }
    return value;
}

/* The list that the run time is given has, for an array, the address of a pointer to this. */
static LLVMValueRef threads_descriptor(LLVMValueRef reduce, unsigned index) {
    each_ir_use (use, LLVMGetOperand(reduce, REDUCE_LIST)) {
        LLVMValueRef element = LLVMIsAGetElementPtrInst(LLVMGetUser(use));
        if (!element || LLVMConstIntGetZExtValue(LLVMGetOperand(element, 2)) != index)
            continue;
        LLVMValueRef pointer = value_stored_at(element);
        return pointer ? value_stored_at(pointer) : NULL;
    }
    return NULL;
}

/* To combine two arrays, flang copies the descriptor of the target and then that of the source.
 * This finds the first of those copies, or null for a scalar. */
static LLVMValueRef find_read_of_target(LLVMValueRef source) {
    LLVMValueRef read = ir_only_user(source);
    if (!read || !LLVMIsAMemCpyInst(read))
        return NULL;
    return LLVMIsAMemCpyInst(LLVMGetPreviousInstruction(read));
}

static bool combine_into_threads_copies(Analyses *analyses, LLVMValueRef reduce) {
    Arena *arena = arena_new();
    ValueVec copies = find_simd_copies(arena, analyses, reduce);
    bool changed = false;
    /* Both reductions have the same variables, in the same order. */
    if (copies.count == LLVMConstIntGetZExtValue(LLVMGetOperand(reduce, REDUCE_COUNT))) {
        vec_each (copy, copies) {
            LLVMValueRef read = find_read_of_target(copy);
            LLVMValueRef own = threads_descriptor(reduce, copies.count - 1 - copy_index);
            if (!read || !own || LLVMGetOperand(read, 1) == own)
                continue;
            LLVMSetOperand(read, 1, own);
            changed = true;
        }
    }
    arena_free(arena);
    return changed;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!is_fortran_module(LLVMGetGlobalParent(function)))
        return false;
    bool changed = false;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (ir_calls(inst, "__kmpc_reduce"))
                changed |= combine_into_threads_copies(analyses, inst);
    return changed;
}

const IrPass pass_simd_reductions = {
    .name = "weft-simd-reductions",
    .run_on_function = run,
    .is_required = true,
};
