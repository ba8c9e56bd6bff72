/* Run the first iterations apart, until a test of a carried value has settled for good.
 *
 *                                                  for (; best < 0; i++)
 *     for (...)                                        the loop's own body
 *         if (best < 0 || x < least)       =>      for (...)
 *             least = x, best = i                      if (x < least) least = x, best = i
 *
 * Lanes could each have a first candidate of their own, but not if that may be a NaN, which nothing
 * would ever beat. */
#include "vectorize/expose/editing.h"

#include "bridge/metadata.h"
#include "bridge/rewrite.h"

/* A test of a carried value, which gives `answer` for all that the loop puts there. */
typedef struct {
    LLVMValueRef phi, test;
    bool answer;
} Settling;

static bool always_gives(const Edit *edit, Settling s, LLVMValueRef value) {
    int64_t least, greatest;
    Scev *scev = scev_of(edit->evolution, value);
    if (!scev || !scev_signed_range(edit->evolution, scev, &least, &greatest))
        return false;
    if (s.test == s.phi || LLVMIsATruncInst(s.test))
        return least == greatest && (least & 1) == s.answer;
    int64_t bound = LLVMConstIntGetSExtValue(LLVMGetOperand(s.test, 1));
    bool is_other = bound < least || bound > greatest,
         is_same = least == bound && greatest == bound;
    switch (LLVMGetICmpPredicate(s.test)) {
    case LLVMIntEQ:
        return s.answer ? is_same : is_other;
    case LLVMIntNE:
        return s.answer ? is_other : is_same;
    case LLVMIntSLT:
        return s.answer ? greatest < bound : least >= bound;
    case LLVMIntSGT:
        return s.answer ? least > bound : greatest <= bound;
    default:
        return false;
    }
}

static bool keeps_answer(const Edit *edit, Settling s, LLVMValueRef next, unsigned *budget) {
    if (next == s.phi)
        return true;
    bool chooses = is_in(edit->loop, next) && !is_header_phi(edit->loop, next) &&
                   (LLVMIsASelectInst(next) || LLVMIsAPHINode(next));
    /* Logic keeps a condition that is true under `or`, and false under `and`. */
    if (s.test == s.phi && ir_has_opcode(next, s.answer ? LLVMOr : LLVMAnd))
        return LLVMGetOperand(next, 0) == s.phi || LLVMGetOperand(next, 1) == s.phi;
    if (!chooses)
        return always_gives(edit, s, next);
    if (LLVMIsASelectInst(next) && LLVMGetOperand(next, 0) == s.test)
        return spend(budget) &&
               keeps_answer(edit, s, LLVMGetOperand(next, s.answer ? 1 : 2), budget);
    for (int i = LLVMIsASelectInst(next) != NULL; i < LLVMGetNumOperands(next); i++)
        if (!spend(budget) || !keeps_answer(edit, s, LLVMGetOperand(next, i), budget))
            return false;
    return true;
}

static bool is_test_of(LLVMValueRef inst, LLVMValueRef phi) {
    if (!type_is_bool(LLVMTypeOf(inst)))
        return false;
    if (inst == phi)
        return true;
    return (LLVMIsATruncInst(inst) ||
            (LLVMIsAICmpInst(inst) && LLVMIsAConstantInt(LLVMGetOperand(inst, 1)))) &&
           LLVMGetOperand(inst, 0) == phi;
}

static bool compares_carried_float(const Edit *edit) {
    vec_each (inst, edit->insts)
        if (LLVMIsAFCmpInst(inst) &&
            (is_header_phi(edit->loop, LLVMGetOperand(inst, 0)) ||
             is_header_phi(edit->loop, LLVMGetOperand(inst, 1))) &&
            LLVMGetFCmpPredicate(inst) != LLVMRealUNO)
            return true;
    return false;
}

static Settling find_settling(const Edit *edit) {
    vec_each (phi, edit->phis) {
        if (!type_is_integer(LLVMTypeOf(phi)) || LLVMGetIntTypeWidth(LLVMTypeOf(phi)) > 64 ||
            induction_of(scev_of(edit->evolution, phi), edit->loop).step)
            continue;
        vec_each (test, edit->insts) {
            for (int answer = 0; is_test_of(test, phi) && answer < 2; answer++) {
                Settling s = {phi, test, answer};
                if (keeps_answer(edit, s, value_at_latch(edit->loop, phi),
                                 &(unsigned){EXPRESSION_BUDGET}))
                    return s;
            }
        }
    }
    return (Settling){0};
}

bool has_settling_test(Arena *arena, Analyses *analyses, IrLoop *loop) {
    Edit edit = look_at_loop(arena, analyses, loop);
    return compares_carried_float(&edit) && find_settling(&edit).test;
}

static LLVMValueRef build_is_unsettled(const Edit *edit, Settling s, LLVMValueRef value) {
    LLVMTypeRef truth = LLVMTypeOf(s.test);
    LLVMValueRef test = LLVMIsAICmpInst(s.test)
                            ? LLVMBuildICmp(edit->builder, LLVMGetICmpPredicate(s.test), value,
                                            LLVMGetOperand(s.test, 1), "")
                            : LLVMBuildTruncOrBitCast(edit->builder, value, truth, "");
    return LLVMBuildFreeze(edit->builder, s.answer ? LLVMBuildNot(edit->builder, test, "") : test,
                           "");
}

/* Between its iterations, the copy may go over to the loop's preheader. */
static void hand_over(Edit *edit, Settling s, IrLoop *copy) {
    LLVMBasicBlockRef header = ir_loop_header(copy), latch = ir_loop_latch(copy);
    LLVMBasicBlockRef from = only_way_into(edit->analyses, edit->preheader);
    LLVMBasicBlockRef between =
        LLVMInsertBasicBlockInContext(ir_context(s.phi), edit->preheader, "weft.warm");
    LLVMMoveBasicBlockAfter(between, latch);
    LLVMValueRef back_edge = LLVMGetBasicBlockTerminator(latch), tested = NULL;
    LLVMMetadataRef id = ir_loop_id(copy);
    LLVMSetSuccessor(back_edge, LLVMGetSuccessor(back_edge, 0) != header, between);
    md_attach(back_edge, loop_id_kind(), NULL);

    LLVMValueRef twin = LLVMGetFirstInstruction(header);
    vec_each (phi, edit->phis) {
        LLVMValueRef values[] = {ir_incoming_value(phi, edit->preheader),
                                 ir_incoming_value(twin, latch)};
        ir_phi_set_incoming_block(twin, ir_incoming_index(twin, latch), between);
        LLVMPositionBuilderBefore(edit->builder, LLVMGetFirstInstruction(edit->preheader));
        LLVMValueRef start = LLVMBuildPhi(edit->builder, LLVMTypeOf(phi), "");
        LLVMAddIncoming(start, values, (LLVMBasicBlockRef[]){from, between}, 2);
        LLVMSetOperand(phi, ir_incoming_index(phi, edit->preheader), start);
        tested = phi == s.phi ? values[1] : tested;
        twin = LLVMGetNextInstruction(twin);
    }
    LLVMPositionBuilderAtEnd(edit->builder, between);
    LLVMValueRef stays =
        LLVMBuildOr(edit->builder, build_is_unsettled(edit, s, tested), edit->has_traps, "");
    md_attach(LLVMBuildCondBr(edit->builder, stays, header, edit->preheader), loop_id_kind(), id);
}

LLVMBasicBlockRef warm_up(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival) {
    (void)has_rival;
    Edit edit = look_at_loop(arena, analyses, loop);
    Settling s = find_settling(&edit);
    start_editing(&edit);
    LLVMValueRef is_unsettled =
        build_is_unsettled(&edit, s, ir_incoming_value(s.phi, edit.preheader));
    hand_over(&edit, s, set_copy_apart(&edit, is_unsettled, "until it has a first candidate"));
    LLVMReplaceAllUsesWith(s.test, LLVMConstInt(LLVMTypeOf(s.test), s.answer, false));
    return finish_editing(&edit);
}
