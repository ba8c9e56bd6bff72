/* Put off the stores to one place until the loop has ended.
 *
 *                                                  if (no x[i] is s->peak):
 *     if (x[i] > peak)                                 if (x[i] > peak) peak = x[i], has_stored = 1
 *         s->peak = peak = x[i]            =>          ...
 *                                                      if (has_stored) s->peak = peak
 *
 * LLVM keeps the value in a register, but must store it each time, in case the loop reads it back
 * through another pointer. */
#include "vectorize/expose/editing.h"

#include "bridge/memory.h"
#include "bridge/rewrite.h"

enum { MAX_STORES = 8, MAX_CHECKS = 16 };

/* A store, and an access that must be tested to stay clear of it. */
typedef struct {
    LLVMValueRef store, other;
} Meeting;

typedef struct {
    ValueVec stores; /* to one place each */
    VEC(Meeting) meetings;
} Late;

/* The variables that stand for a store until the loop ends. */
typedef struct {
    LLVMValueRef has_stored, value;
} Pending;

/* A step of 0 stands for one place. */
static Induction addresses_of(const Edit *edit, LLVMValueRef access) {
    Scev *address = scev_of(edit->evolution, pointer_of(access));
    Induction induction = is_in(edit->loop, pointer_of(access)) ? induction_of(address, edit->loop)
                                                                : (Induction){.start = address};
    bool is_known = induction.start && (!induction.step || induction.constant_step) &&
                    scev_is_available_before(edit->evolution, induction.start, edit->loop);
    return is_known ? induction : (Induction){0};
}

static bool compares_carried_value(const Edit *edit) {
    vec_each (inst, edit->insts) {
        bool orders = LLVMIsAFCmpInst(inst) || ir_calls(inst, "llvm.sm") ||
                      ir_calls(inst, "llvm.um") ||
                      (LLVMIsAICmpInst(inst) && !is_equality(LLVMGetICmpPredicate(inst)));
        for (unsigned i = 0; orders && i < 2; i++) {
            LLVMValueRef value = LLVMGetOperand(inst, i);
            if (is_header_phi(edit->loop, value) &&
                !induction_of(scev_of(edit->evolution, value), edit->loop).step)
                return true;
        }
    }
    return false;
}

/* Types cannot tell that the order of two stores does not matter. */
static bool note_meetings(const Edit *edit, LLVMValueRef store, Late *late) {
    vec_each (other, edit->insts) {
        if (other == store || (!ir_reads_memory(other) && !ir_has_side_effects(other)))
            continue;
        if (!is_simple_access(other))
            return false;
        bool has_types = LLVMIsALoadInst(other);
        if (!pointers_may_overlap(edit->analyses, ir_function_of(store), pointer_of(store),
                                  has_types ? store : NULL, pointer_of(other),
                                  has_types ? other : NULL))
            continue;
        if (!addresses_of(edit, other).start || pointer_of(other) == pointer_of(store))
            return false;
        vec_push(edit->arena, &late->meetings, (Meeting){store, other});
    }
    return true;
}

static Late find_late_stores(const Edit *edit) {
    Late late = {0};
    vec_each (store, edit->insts) {
        if (!LLVMIsAStoreInst(store) || is_in(edit->loop, pointer_of(store)))
            continue;
        vec_push(edit->arena, &late.stores, store);
        if (!is_simple_access(store) || late.stores.count > MAX_STORES ||
            !note_meetings(edit, store, &late))
            return (Late){0};
    }
    return late.meetings.count <= MAX_CHECKS ? late : (Late){0};
}

bool has_stores_to_one_place(Arena *arena, Analyses *analyses, IrLoop *loop) {
    Edit edit = look_at_loop(arena, analyses, loop);
    return compares_carried_value(&edit) && find_late_stores(&edit).stores.count > 0;
}

/* Distances are taken round the address space, in twice its width, so that nothing can wrap. */
static LLVMValueRef build_may_meet(const Edit *edit, LLVMValueRef store, LLVMValueRef other) {
    LLVMValueRef here = LLVMGetBasicBlockTerminator(edit->preheader);
    LLVMTypeRef word = LLVMInt64TypeInContext(ir_context(store)),
                wide = LLVMInt128TypeInContext(ir_context(store));
    Induction walk = addresses_of(edit, other);
    int64_t step = walk.constant_step;
    LLVMValueRef first =
        BUILD(edit, PtrToInt, scev_expand(edit->evolution, walk.start, here), word);
    LLVMValueRef place = BUILD(edit, PtrToInt, pointer_of(store), word);
    LLVMValueRef distance =
        step < 0 ? BUILD(edit, Sub, first, place) : BUILD(edit, Sub, place, first);
    distance =
        BUILD(edit, Add, distance,
              LLVMConstInt(word, (uint64_t)bytes_moved(step < 0 ? other : store) - 1, false));
    LLVMValueRef trips =
        scev_expand(edit->evolution, back_edges_of_loop(edit->evolution, edit->loop).exact, here);
    LLVMValueRef reach =
        BUILD(edit, Mul, BUILD(edit, ZExt, trips, wide),
              LLVMConstInt(wide, step < 0 ? -(uint64_t)step : (uint64_t)step, false));
    reach =
        BUILD(edit, Add, reach,
              LLVMConstInt(wide, (uint64_t)(bytes_moved(store) + bytes_moved(other)) - 1, false));
    return BUILD(edit, Freeze,
                 BUILD(edit, ICmp, LLVMIntULT, BUILD(edit, ZExt, distance, wide), reach));
}

static LLVMValueRef build_zeroed(const Edit *edit, LLVMTypeRef type) {
    LLVMValueRef variable = build_variable(edit, type);
    LLVMBuildStore(edit->builder, LLVMConstNull(type), variable);
    return variable;
}

/* The exit that the loop shares with its copy cannot take the stores. */
static LLVMValueRef build_way_out(const Edit *edit) {
    ir_loop_isolate(edit->analyses, edit->loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(edit->latch);
    return LLVMGetBasicBlockTerminator(
        LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == edit->header));
}

/* Stores that follow each other in one block share a flag. */
static Pending *note_stores(const Edit *edit, ValueVec stores) {
    LLVMTypeRef truth = LLVMInt1TypeInContext(ir_context(stores.items[0]));
    Pending *pending = NEW_ARRAY(edit->arena, Pending, stores.count);
    LLVMValueRef has_stored = NULL;
    vec_each (store, stores) {
        LLVMValueRef value = LLVMGetOperand(store, 0), kept = build_zeroed(edit, LLVMTypeOf(value));
        LLVMValueRef earlier = store_index > 0 ? stores.items[store_index - 1] : NULL;
        if (!earlier || LLVMGetInstructionParent(earlier) != LLVMGetInstructionParent(store))
            has_stored = build_zeroed(edit, truth);
        pending[store_index] = (Pending){has_stored, kept};
        LLVMPositionBuilderBefore(edit->builder, store);
        LLVMBuildStore(edit->builder, value, kept);
        LLVMBuildStore(edit->builder, LLVMConstAllOnes(truth), has_stored);
    }
    return pending;
}

static void move_store(const Edit *edit, LLVMValueRef store, Pending pending, LLVMValueRef before) {
    LLVMInstructionRemoveFromParent(store);
    LLVMPositionBuilderBefore(edit->builder, before);
    LLVMSetOperand(store, 0, ir_load_variable(edit->builder, pending.value));
    LLVMValueRef has_stored = ir_load_variable(edit->builder, pending.has_stored), copies[2];
    LLVMInsertIntoBuilder(edit->builder, store);
    ir_fork_instruction(store, has_stored, copies);
    LLVMInstructionEraseFromParent(copies[1]);
}

LLVMBasicBlockRef store_afterwards(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival) {
    (void)has_rival;
    Edit edit = look_at_loop(arena, analyses, loop);
    Late late = find_late_stores(&edit);
    start_editing(&edit);
    LLVMValueRef may_meet = LLVMConstNull(LLVMInt1TypeInContext(ir_context(late.stores.items[0])));
    vec_each (meeting, late.meetings)
        may_meet = BUILD(&edit, Or, build_may_meet(&edit, meeting.store, meeting.other), may_meet);
    set_copy_apart(&edit, may_meet, "if it reads what it keeps storing");

    LLVMValueRef way_out = build_way_out(&edit);
    const Pending *pending = note_stores(&edit, late.stores);
    vec_each (store, late.stores)
        move_store(&edit, store, pending[store_index], way_out);
    LLVMBasicBlockRef header = finish_editing(&edit);
    ir_tidy_function(analyses, LLVMGetBasicBlockParent(header));
    return header;
}
