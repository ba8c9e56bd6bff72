/* Separate a minimum and a maximum that an `else` ties together.
 *
 *     if (x < low) low = x;                        if (low <= high):
 *     else if (x > high) high = x;         =>          low = x < low ? x : low
 *                                                      high = x > high ? x : high
 *
 * Once low <= high it stays so, and no x passes both tests. An iteration is then one of three
 * cases, and each carried value is rebuilt from what it becomes in those. */
#include "vectorize/expose/editing.h"

#include "bridge/memory.h"

enum { LOWERS, RAISES, NEITHER, CASES };

typedef struct {
    Edit edit;
    LLVMValueRef candidate, ends[2]; /* the two phis, by the case that changes them */
    bool is_signed;
} Extremes;

/* Whether `inst` compares the candidate with a phi, or picks one of the two. */
static bool read_order(LLVMValueRef inst, LLVMValueRef phi, LLVMValueRef *other, unsigned *way,
                       bool *is_signed) {
    bool picks_least = ir_calls(inst, "llvm.smin.") || ir_calls(inst, "llvm.umin.");
    bool picks = picks_least || ir_calls(inst, "llvm.smax.") || ir_calls(inst, "llvm.umax.");
    if (!(picks || LLVMIsACmpInst(inst)) ||
        (LLVMGetOperand(inst, 0) == phi) == (LLVMGetOperand(inst, 1) == phi))
        return false;
    bool is_swapped = LLVMGetOperand(inst, 0) == phi;
    *other = LLVMGetOperand(inst, is_swapped);
    *way = picks_least ? LOWERS : RAISES;
    *is_signed = ir_calls(inst, "llvm.s");
    if (picks)
        return true;
    unsigned predicate =
        LLVMIsAFCmpInst(inst) ? LLVMGetFCmpPredicate(inst) : LLVMGetICmpPredicate(inst);
    bool is_less = predicate == LLVMRealOLT || predicate == LLVMIntSLT || predicate == LLVMIntULT;
    *way = is_less != is_swapped ? LOWERS : RAISES;
    *is_signed = is_signed_order(predicate);
    return is_less || predicate == LLVMRealOGT || predicate == LLVMIntSGT ||
           predicate == LLVMIntUGT;
}

/* The case in which it holds, or picks the candidate; or CASES. */
static unsigned case_of(const Extremes *x, LLVMValueRef inst) {
    for (unsigned end = LOWERS; end <= RAISES; end++) {
        LLVMValueRef other;
        unsigned way;
        bool is_signed;
        if (read_order(inst, x->ends[end], &other, &way, &is_signed) && other == x->candidate &&
            way == end && is_signed == x->is_signed)
            return end;
    }
    return CASES;
}

static LLVMBasicBlockRef next_block(const Extremes *x, LLVMBasicBlockRef block, unsigned which) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch))
        return NULL;
    if (!LLVMIsConditional(branch))
        return LLVMGetSuccessor(branch, 0);
    unsigned holds_in = case_of(x, LLVMGetCondition(branch));
    return holds_in == CASES ? NULL : LLVMGetSuccessor(branch, holds_in != which);
}

/* What a value is in one case, seen through all that the two tests decide; null if unknown. */
static LLVMValueRef value_in_case(const Extremes *x, LLVMValueRef value, unsigned which) {
    if (!is_in(x->edit.loop, value) || is_header_phi(x->edit.loop, value))
        return value;
    unsigned holds_in = LLVMIsASelectInst(value) ? case_of(x, LLVMGetOperand(value, 0)) : CASES;
    if (holds_in != CASES)
        return value_in_case(x, LLVMGetOperand(value, holds_in == which ? 1 : 2), which);
    unsigned picks_in = LLVMIsACallInst(value) ? case_of(x, value) : CASES;
    if (picks_in != CASES)
        return picks_in == which ? x->candidate : x->ends[picks_in];
    if (!LLVMIsAPHINode(value))
        return value;
    LLVMBasicBlockRef block = x->edit.header;
    for (unsigned i = 0; block && i < ir_loop_block_count(x->edit.loop); i++) {
        LLVMBasicBlockRef next = block == x->edit.latch ? NULL : next_block(x, block, which);
        if (next == LLVMGetInstructionParent(value))
            return value_in_case(x, ir_incoming_value(value, block), which);
        block = next;
    }
    return NULL;
}

static bool is_at_hand(const Edit *edit, LLVMValueRef value) {
    return !is_in(edit->loop, value) || runs_in_every_iteration(edit->analyses, edit->loop, value);
}

/* The one case that changes a phi, NEITHER if none differs, or CASES if it cannot be rebuilt. */
static unsigned changing_case(const Extremes *x, LLVMValueRef phi, LLVMValueRef *values) {
    for (unsigned which = 0; which < CASES; which++) {
        LLVMValueRef value = values[which] =
            value_in_case(x, value_at_latch(x->edit.loop, phi), which);
        if (!value || !(is_at_hand(&x->edit, value) ||
                        (LLVMIsACastInst(value) && is_at_hand(&x->edit, LLVMGetOperand(value, 0)))))
            return CASES;
    }
    if (values[LOWERS] != values[NEITHER])
        return values[RAISES] == values[NEITHER] ? LOWERS : CASES;
    return values[RAISES] == values[NEITHER] ? NEITHER : RAISES;
}

static bool can_separate(const Extremes *x) {
    const Edit *edit = &x->edit;
    LLVMValueRef values[CASES];
    for (unsigned end = LOWERS; end <= RAISES; end++)
        if (changing_case(x, x->ends[end], values) != end || values[end] != x->candidate ||
            values[NEITHER] != x->ends[end])
            return false;
    vec_each (phi, edit->phis)
        if (changing_case(x, phi, values) == CASES)
            return false;
    bool are_tied =
        ir_loop_block_count(edit->loop) > 1 ||
        is_computed_from(edit, value_at_latch(edit->loop, x->ends[RAISES]), x->ends[LOWERS]) ||
        is_computed_from(edit, value_at_latch(edit->loop, x->ends[LOWERS]), x->ends[RAISES]);
    return are_tied && is_at_hand(edit, x->candidate);
}

static bool find_extremes(Extremes *x) {
    vec_each (phi, x->edit.phis) {
        vec_each (inst, x->edit.insts) {
            unsigned way;
            if (type_is_pointer(LLVMTypeOf(phi)) ||
                !read_order(inst, phi, &x->candidate, &way, &x->is_signed) || way != LOWERS)
                continue;
            x->ends[LOWERS] = phi;
            vec_each (other, x->edit.phis) {
                x->ends[RAISES] = other;
                if (other != phi && LLVMTypeOf(other) == LLVMTypeOf(phi) && can_separate(x))
                    return true;
            }
        }
    }
    return false;
}

bool has_exclusive_extremes(Arena *arena, Analyses *analyses, IrLoop *loop) {
    return find_extremes(&(Extremes){.edit = look_at_loop(arena, analyses, loop)});
}

/* With NaNs, that is not the opposite of being in order. */
static LLVMValueRef build_is_less(const Extremes *x, LLVMValueRef a, LLVMValueRef b, bool or_nan) {
    if (!type_is_integer(LLVMTypeOf(a)))
        return LLVMBuildFCmp(x->edit.builder, or_nan ? LLVMRealULT : LLVMRealOLT, a, b, "");
    return LLVMBuildICmp(x->edit.builder, x->is_signed ? LLVMIntSLT : LLVMIntULT, a, b, "");
}

static LLVMValueRef build_at_hand(const Edit *edit, LLVMValueRef value) {
    return is_at_hand(edit, value) ? value
                                   : LLVMBuildCast(edit->builder, LLVMGetInstructionOpcode(value),
                                                   LLVMGetOperand(value, 0), LLVMTypeOf(value), "");
}

static void replace_next(const Edit *edit, LLVMValueRef phi, LLVMValueRef next) {
    LLVMValueRef old = value_at_latch(edit->loop, phi);
    ValueVec exits = {0};
    each_ir_use (use, old)
        if (is_in(edit->loop, old) && !is_in(edit->loop, LLVMGetUser(use)))
            vec_push(edit->arena, &exits, LLVMGetUser(use));
    vec_each (exit, exits)
        LLVMSetOperand(exit, ir_incoming_index(exit, edit->latch), next);
    LLVMSetOperand(phi, ir_incoming_index(phi, edit->latch), next);
}

LLVMBasicBlockRef separate_extremes(Arena *arena, Analyses *analyses, IrLoop *loop,
                                    bool has_rival) {
    (void)has_rival;
    Extremes x = {.edit = look_at_loop(arena, analyses, loop)};
    Edit *edit = &x.edit;
    find_extremes(&x);
    start_editing(edit);
    LLVMValueRef are_crossed =
        build_is_less(&x, ir_incoming_value(x.ends[RAISES], edit->preheader),
                      ir_incoming_value(x.ends[LOWERS], edit->preheader), true);
    set_copy_apart(edit, LLVMBuildFreeze(edit->builder, are_crossed, ""),
                   "if its least value starts above its greatest");

    LLVMPositionBuilderBefore(edit->builder, LLVMGetBasicBlockTerminator(edit->latch));
    LLVMValueRef tests[] = {build_is_less(&x, x.candidate, x.ends[LOWERS], false),
                            build_is_less(&x, x.ends[RAISES], x.candidate, false)};
    vec_each (phi, edit->phis) {
        LLVMValueRef values[CASES];
        unsigned which = changing_case(&x, phi, values);
        if (which <= RAISES)
            replace_next(edit, phi,
                         LLVMBuildSelect(edit->builder, tests[which],
                                         build_at_hand(edit, values[which]),
                                         build_at_hand(edit, values[NEITHER]), ""));
    }
    return finish_editing(edit);
}
