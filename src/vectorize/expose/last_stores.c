/* Carry what one iteration stores and the next one loads.
 *
 *                                      last = a[0]
 *     for (i = 1; ...)          =>     for (i = 1; ...)
 *         a[i] += a[i - 1]                 a[i] = last += a[i]
 *
 * That is a scan. LLVM does the same, but only after its vectorizer has run. */
#include "vectorize/expose/editing.h"

#include "depend/clobbers.h"

/* The load reads what the store wrote one iteration earlier. */
typedef struct {
    LLVMValueRef load, store;
} Pair;
typedef VEC(Pair) PairVec;

static bool may_be_regrouped(LLVMValueRef value) {
    return type_is_integer(LLVMTypeOf(value)) ||
           (LLVMIsABinaryOperator(value) && LLVMGetFastMathFlags(value) & LLVMFastMathAllowReassoc);
}

static bool reads_from_last_iteration(const Edit *edit, LLVMValueRef load, LLVMValueRef store) {
    LLVMValueRef stored = LLVMGetOperand(store, 0);
    if (LLVMTypeOf(load) != LLVMTypeOf(stored) || !is_simple_access(load) ||
        !runs_in_every_iteration(edit->analyses, edit->loop, load))
        return false;
    int64_t size = bytes_moved(load);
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

static PairVec find_pairs(const Edit *edit) {
    PairVec pairs = {0};
    vec_each (store, edit->insts) {
        if (!LLVMIsAStoreInst(store) || !is_simple_access(store) ||
            !may_be_regrouped(LLVMGetOperand(store, 0)) ||
            !runs_in_every_iteration(edit->analyses, edit->loop, store))
            continue;
        vec_each (load, edit->insts)
            if (LLVMIsALoadInst(load) && reads_from_last_iteration(edit, load, store))
                vec_push(edit->arena, &pairs, (Pair){load, store});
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
    PairVec pairs = find_pairs(&edit);
    ValueVec firsts = {0};
    start_editing(&edit);
    vec_each (pair, pairs) {
        Scev *start = induction_of(scev_of(edit.evolution, pointer_of(pair.load)), loop).start;
        LLVMValueRef first = LLVMInstructionClone(pair.load);
        LLVMSetOperand(
            first, 0,
            scev_expand(edit.evolution, start, LLVMGetBasicBlockTerminator(edit.preheader)));
        LLVMInsertIntoBuilder(edit.builder, first);
        vec_push(arena, &firsts, first);
    }
    vec_each (pair, pairs) {
        LLVMValueRef last = add_carried(&edit, firsts.items[pair_index]);
        set_value_at_latch(&edit, last, LLVMGetOperand(pair.store, 0));
        LLVMReplaceAllUsesWith(pair.load, last);
    }
    return finish_editing(&edit);
}
