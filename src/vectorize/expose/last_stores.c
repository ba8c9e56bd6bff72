/*                                      last = a[0]
 *     for (i = 1; ...)          =>     for (i = 1; ...)
 *         a[i] += a[i - 1]                 a[i] = last += a[i]
 *
 * That is a scan. LLVM does the same, but only after its vectorizer has run. */
#include "vectorize/expose/editing.h"

#include "depend/clobbers.h"

#include <llvm-c/Target.h>

static bool may_be_regrouped(LLVMValueRef value) {
    return type_is_integer(LLVMTypeOf(value)) ||
           (LLVMIsABinaryOperator(value) && LLVMGetFastMathFlags(value) & LLVMFastMathAllowReassoc);
}

static bool reads_from_last_iteration(const Edit *edit, LLVMValueRef load, LLVMValueRef store) {
    LLVMValueRef stored = LLVMGetOperand(store, 0);
    if (LLVMTypeOf(load) != LLVMTypeOf(stored) || !is_simple_access(load) ||
        !runs_in_every_iteration(edit->analyses, edit->loop, load))
        return false;
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(load));
    int64_t size = (int64_t)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), LLVMTypeOf(load));
    Scev *from = scev_of(edit->evolution, pointer_of(load));
    Induction address = induction_of(from, edit->loop);
    if (address.constant_step < size && address.constant_step > -size)
        return false;
    Scev *gap = scev_subtract(edit->evolution, scev_of(edit->evolution, pointer_of(store)), from);
    if (gap != address.step || !is_computed_from(edit, stored, load) ||
        !scev_is_available_before(edit->evolution, address.start, edit->loop))
        return false;
    ValueVec clobbers =
        clobbers_in_loop(edit->arena, edit->analyses, edit->loop, load, TRUST_TYPES);
    return clobbers.count == 1 && clobbers.items[0] == store;
}

/* Pairs of a load and a store. */
static ValueVec find_pairs(const Edit *edit) {
    ValueVec pairs = {0};
    vec_each (store, edit->insts) {
        if (!LLVMIsAStoreInst(store) || !is_simple_access(store) ||
            !may_be_regrouped(LLVMGetOperand(store, 0)) ||
            !runs_in_every_iteration(edit->analyses, edit->loop, store))
            continue;
        vec_each (load, edit->insts) {
            if (!LLVMIsALoadInst(load) || !reads_from_last_iteration(edit, load, store))
                continue;
            vec_push(edit->arena, &pairs, load);
            vec_push(edit->arena, &pairs, store);
        }
    }
    return pairs;
}

bool reads_last_store(Arena *arena, Analyses *analyses, IrLoop *loop) {
    Edit edit = look_at_loop(arena, analyses, loop);
    return find_pairs(&edit).count > 0;
}

LLVMBasicBlockRef forward_last_stores(Arena *arena, Analyses *analyses, IrLoop *loop,
                                      bool has_rival) {
    (void)has_rival;
    Edit edit = look_at_loop(arena, analyses, loop);
    ValueVec pairs = find_pairs(&edit), firsts = {0};
    start_editing(&edit);
    for (unsigned i = 0; i < pairs.count; i += 2) {
        Scev *start = induction_of(scev_of(edit.evolution, pointer_of(pairs.items[i])), loop).start;
        LLVMValueRef first = LLVMInstructionClone(pairs.items[i]);
        LLVMSetOperand(
            first, 0,
            scev_expand(edit.evolution, start, LLVMGetBasicBlockTerminator(edit.preheader)));
        LLVMInsertIntoBuilder(edit.builder, first);
        vec_push(arena, &firsts, first);
    }
    vec_each (first, firsts) {
        LLVMValueRef last = add_carried(&edit, first);
        set_value_at_latch(&edit, last, LLVMGetOperand(pairs.items[2 * first_index + 1], 0));
        LLVMReplaceAllUsesWith(pairs.items[2 * first_index], last);
    }
    return finish_editing(&edit);
}
