/* Carry the key that a loop keeps computing from its best index.
 *
 *                                                   key = abs(a[best])
 *     if (abs(a[i]) > abs(a[best]))         =>      if (abs(a[i]) > key)
 *         best = i                                      best = i, key = abs(a[i])
 *
 * The key is a function of the carried value alone, and the other side of the compare is that same
 * function of its replacement. What results is a ranking. */
#include "vectorize/expose/editing.h"

#include "bridge/memory.h"
#include "depend/clobbers.h"

typedef struct {
    LLVMValueRef phi, choice; /* which keeps the phi, or replaces it */
    unsigned replacing;       /* the choice's operand for that */
    LLVMValueRef key, challenger;
} Derived;

typedef VEC(Derived) DerivedVec;

static bool can_move(const Edit *edit, LLVMValueRef inst) {
    if (!LLVMIsALoadInst(inst))
        return !LLVMIsAPHINode(inst) && !ir_reads_memory(inst) && ir_can_speculate(inst);
    return is_simple_access(inst) && runs_in_every_iteration(edit->analyses, edit->loop, inst) &&
           clobbers_in_loop(edit->arena, edit->analyses, edit->loop, inst, IGNORE_TYPES).count == 0;
}

static bool can_compute_ahead(const Edit *edit, LLVMValueRef value, LLVMValueRef phi,
                              unsigned *budget) {
    if (value == phi || !is_in(edit->loop, value))
        return true;
    if (!can_move(edit, value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!spend(budget) || !can_compute_ahead(edit, LLVMGetOperand(value, i), phi, budget))
            return false;
    return true;
}

static void find_for_compare(const Edit *edit, Derived derived, LLVMValueRef compare,
                             DerivedVec *found) {
    for (unsigned side = 0; side < 2; side++) {
        derived.key = LLVMGetOperand(compare, side);
        derived.challenger = LLVMGetOperand(compare, !side);
        if (derived.key != derived.phi && is_in(edit->loop, derived.challenger) &&
            is_in(edit->loop, derived.key) &&
            LLVMGetInstructionOpcode(derived.key) == LLVMGetInstructionOpcode(derived.challenger) &&
            is_computed_from(edit, derived.key, derived.phi) &&
            !is_computed_from(edit, derived.challenger, derived.phi) &&
            can_compute_ahead(edit, derived.key, derived.phi, &(unsigned){EXPRESSION_BUDGET}))
            vec_push(edit->arena, found, derived);
    }
}

static DerivedVec find_derived(const Edit *edit) {
    DerivedVec found = {0};
    vec_each (phi, edit->phis) {
        LLVMValueRef choice = LLVMIsASelectInst(value_at_latch(edit->loop, phi));
        unsigned replacing = choice && LLVMGetOperand(choice, 1) == phi ? 2 : 1;
        if (!choice || LLVMGetOperand(choice, 3 - replacing) != phi)
            continue;
        vec_each (compare, edit->insts)
            if (LLVMIsACmpInst(compare) &&
                runs_in_every_iteration(edit->analyses, edit->loop, compare) &&
                is_computed_from(edit, LLVMGetOperand(choice, 0), compare))
                find_for_compare(edit, (Derived){phi, choice, replacing, .key = NULL}, compare,
                                 &found);
    }
    return found;
}

bool has_derived_key(Arena *arena, Analyses *analyses, IrLoop *loop) {
    Edit edit = look_at_loop(arena, analyses, loop);
    return find_derived(&edit).count > 0;
}

static LLVMValueRef copy_with(const Edit *edit, LLVMValueRef value, LLVMValueRef phi,
                              LLVMValueRef in_its_place) {
    if (value == phi || !is_in(edit->loop, value))
        return value == phi ? in_its_place : value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, copy_with(edit, LLVMGetOperand(value, i), phi, in_its_place));
    LLVMInsertIntoBuilder(edit->builder, copy);
    return copy;
}

static bool do_the_same(LLVMValueRef a, LLVMValueRef b) {
    if (LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b) ||
        LLVMTypeOf(a) != LLVMTypeOf(b) || LLVMGetNumOperands(a) != LLVMGetNumOperands(b))
        return false;
    return LLVMIsABinaryOperator(a) || LLVMIsAUnaryOperator(a) || LLVMIsACastInst(a) ||
           LLVMIsAIntrinsicInst(a) || (LLVMIsALoadInst(a) && is_simple_access(b));
}

/* Nothing in the loop writes what the first one loads. */
static bool are_equal(const Edit *edit, LLVMValueRef a, LLVMValueRef b) {
    Scev *scev = scev_of(edit->evolution, a);
    if (a == b || (scev && scev == scev_of(edit->evolution, b)))
        return true;
    if (!is_in(edit->loop, a) || !is_in(edit->loop, b) || !do_the_same(a, b))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(a); i++)
        if (!are_equal(edit, LLVMGetOperand(a, i), LLVMGetOperand(b, i)))
            return false;
    return true;
}

/* The copy for the replacement serves only to be compared, and is erased with the dead code. */
static void carry_key(Edit *edit, Derived d) {
    LLVMValueRef preheader_end = LLVMGetBasicBlockTerminator(edit->preheader);
    LLVMPositionBuilderBefore(edit->builder, d.choice);
    LLVMValueRef replacement = LLVMGetOperand(d.choice, d.replacing);
    if (!are_equal(edit, copy_with(edit, d.key, d.phi, replacement), d.challenger))
        return;
    LLVMPositionBuilderBefore(edit->builder, preheader_end);
    LLVMValueRef key =
        add_carried(edit, copy_with(edit, d.key, d.phi, ir_incoming_value(d.phi, edit->preheader)));
    LLVMPositionBuilderBefore(edit->builder, d.choice);
    set_value_at_latch(edit, key,
                       LLVMBuildSelect(edit->builder, LLVMGetOperand(d.choice, 0),
                                       d.replacing == 1 ? d.challenger : key,
                                       d.replacing == 1 ? key : d.challenger, ""));
    LLVMReplaceAllUsesWith(d.key, key);
}

LLVMBasicBlockRef carry_derived_keys(Arena *arena, Analyses *analyses, IrLoop *loop,
                                     bool has_rival) {
    (void)has_rival;
    Edit edit = look_at_loop(arena, analyses, loop);
    DerivedVec all = find_derived(&edit);
    start_editing(&edit);
    if (compares_floats(&edit))
        set_copy_apart(&edit, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(all.items[0].choice, 0))),
                       "if floating-point traps are on");
    /* A key may have been computed from one that is carried by now. */
    vec_each (derived, all)
        if (LLVMGetFirstUse(derived.key) &&
            can_compute_ahead(&edit, derived.key, derived.phi, &(unsigned){EXPRESSION_BUDGET}))
            carry_key(&edit, derived);
    return finish_editing(&edit);
}
