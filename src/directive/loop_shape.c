/* Put the loop that clang emits for an OpenMP directive into a shape that vectorizes well. */
#include "bridge/metadata.h"
#include "directive/marked_loop.h"
#include "formats/loop_properties.h"

enum { SHORT_ROW = 32 };

LLVMValueRef recompute(const MarkedLoop *marked, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !is_in_marked_loop(marked, value))
        return value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, recompute(marked, LLVMGetOperand(value, i)));
    LLVMInsertIntoBuilder(marked->builder, copy);
    return copy;
}

LLVMValueRef loop_entry(const MarkedLoop *marked) {
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(ir_loop_header(marked->loop)));
    while (is_in_marked_loop(marked, LLVMGetUser(use)))
        use = LLVMGetNextUse(use);
    return LLVMGetUser(use);
}

/* It is the last way out before the marker; sanitizers add others. */
LLVMValueRef loop_test(const MarkedLoop *marked) {
    unsigned is_check = md_kind(marked->context, "nosanitize");
    LLVMValueRef test = NULL;
    for (LLVMValueRef *inst = marked->insts.items; *inst != marked->marker; inst++)
        if (LLVMIsABranchInst(*inst) && LLVMIsConditional(*inst) &&
            LLVMIsAICmpInst(LLVMGetCondition(*inst)) && !LLVMGetMetadata(*inst, is_check) &&
            !ir_loop_contains(marked->loop, LLVMGetSuccessor(*inst, 1)))
            test = *inst;
    return test;
}

/* The run time has been given the address of a thread's upper bound, so LLVM has to assume that the
 * body changes it. */
void read_bound_once(const MarkedLoop *marked) {
    LLVMValueRef comparison = LLVMGetCondition(loop_test(marked)),
                 bound = LLVMGetOperand(comparison, 1);
    bound = LLVMIsABinaryOperator(bound) ? LLVMGetOperand(bound, 0) : bound;
    if (!LLVMIsALoadInst(bound) || !LLVMIsAAllocaInst(LLVMGetOperand(bound, 0)))
        return;
    each_ir_use (use, LLVMGetOperand(bound, 0)) {
        if (ir_calls(LLVMGetUser(use), "__kmpc_")) {
            position_before(marked, loop_entry(marked));
            LLVMInstructionRemoveFromParent(bound);
            LLVMInsertIntoBuilder(marked->builder, bound);
            return;
        }
    }
}

static bool only_terminates(LLVMBasicBlockRef landing_pad) {
    each_ir_inst (inst, landing_pad)
        if (ir_calls(inst, "__clang_call_terminate"))
            return true;
    return false;
}

/* OpenMP lets no exception leave a simd loop. Clang guards against one, and no vector loop can. */
void assume_no_exceptions(const MarkedLoop *marked) {
    vec_each (inst, marked->insts) {
        if (LLVMIsAInvokeInst(inst) && only_terminates(LLVMGetUnwindDest(inst)))
            ir_add_call_attribute(inst, "nounwind");
    }
}

/* A task runs while k <= last, unsigned, which for all LLVM knows may be always. */
void make_bound_exclusive(const MarkedLoop *marked) {
    LLVMValueRef test = loop_test(marked), comparison = LLVMGetCondition(test),
                 last = LLVMGetOperand(comparison, 1);
    if (LLVMGetICmpPredicate(comparison) != LLVMIntULE || !strstr(marked->directive, "taskloop"))
        return;
    LLVMValueRef number = LLVMGetOperand(comparison, 0);
    LLVMIntPredicate is_below = LLVMIsASExtInst(number) ? LLVMIntSLT : LLVMIntULT;
    number = LLVMIsACastInst(number) ? LLVMGetOperand(number, 0) : number;

    LLVMBuilderRef b = marked->builder;
    position_before(marked, test);
    last = LLVMBuildTruncOrBitCast(b, last, LLVMTypeOf(number), "");
    LLVMValueRef end = LLVMBuildAdd(b, last, LLVMConstInt(LLVMTypeOf(last), 1, false), "");
    LLVMSetCondition(test, LLVMBuildICmp(b, is_below, number, end, ""));
}

static bool reads_any(const MarkedLoop *marked, LLVMValueRef value, const Map *variables) {
    if (!LLVMIsAInstruction(value) || !is_in_marked_loop(marked, value))
        return map_get(variables, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (reads_any(marked, LLVMGetOperand(value, i), variables))
            return true;
    return false;
}

/* Right after the marker, clang sets each counter from the flat iteration number. Returns the
 * divisions of that number, or none if the counters are not plain integers and pointers. */
static IrValues find_divisions(const MarkedLoop *marked, unsigned counters, LLVMValueRef flat) {
    IrValues divisions = {0};
    Map is_flat = {0}, is_counter = {0};
    map_put(marked->arena, &is_flat, flat, flat);
    for (LLVMValueRef inst = LLVMGetNextInstruction(marked->marker); counters > 0;
         inst = LLVMGetNextInstruction(inst)) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
        if (LLVMIsATerminatorInst(inst) || (opcode == LLVMCall && !ir_calls(inst, "llvm.assume")))
            return (IrValues){0};
        if (opcode == LLVMStore && !LLVMIsUndef(LLVMGetOperand(inst, 0))) {
            map_put(marked->arena, &is_counter, LLVMGetOperand(inst, 1), inst);
            counters--;
        } else if ((opcode == LLVMSDiv || opcode == LLVMUDiv) &&
                   reads_any(marked, inst, &is_flat)) {
            if (reads_any(marked, inst, &is_counter))
                return (IrValues){0};
            vec_push(marked->arena, &divisions, inst);
        }
    }
    return divisions;
}

/* collapse(n) flattens the nest, which costs each lane a division and makes its accesses gathers.
 * Within one row of the innermost loop, the quotients do not change:
 *
 *     while (k < end)                         while (k < end)
 *         body(k / w, k - k / w * w)    =>        for (q = k / w; k < min(end, q * w + w); k++)
 *                                                     body(q, k - q * w)
 *
 * Rows that are known to be short stay flattened, since they would not fill a vector. */
void split_into_rows(const MarkedLoop *marked, unsigned counters) {
    LLVMValueRef test = loop_test(marked), comparison = LLVMGetCondition(test),
                 number = LLVMGetOperand(comparison, 0);
    if (!LLVMIsALoadInst(number) || LLVMGetInstructionParent(test) != ir_loop_header(marked->loop))
        return;
    IrValues divisions = find_divisions(marked, counters, LLVMGetOperand(number, 0));
    LLVMValueRef width = divisions.count ? LLVMGetOperand(vec_last(divisions), 1) : NULL;
    if (!width || LLVMTypeOf(width) != LLVMTypeOf(number) ||
        (LLVMIsAConstantInt(width) && LLVMConstIntGetZExtValue(width) < SHORT_ROW))
        return;

    /* This leaves the rows to Weft's vectorizer, whose tails suit short ones. */
    ir_loop_set_id(marked->loop, loop_id_without(marked->context, ir_loop_id(marked->loop),
                                                 LOOP_PARALLEL_ACCESSES));

    LLVMBuilderRef b = marked->builder;
    LLVMBasicBlockRef header = ir_loop_header(marked->loop);
    LLVMBasicBlockRef rows = LLVMInsertBasicBlockInContext(marked->context, header, "omp.rows");
    LLVMBasicBlockRef row = LLVMInsertBasicBlockInContext(marked->context, header, "omp.row");
    LLVMValueRef entry = loop_entry(marked);
    ir_redirect(entry, header, rows);
    /* Only the first row can start in the middle, so no other has to wait for a division. */
    bool is_signed = LLVMGetInstructionOpcode(vec_last(divisions)) == LLVMSDiv;
    position_before(marked, entry);
    LLVMValueRef start = recompute(marked, number);
    width = LLVMBuildSelect(b, recompute(marked, comparison), recompute(marked, width),
                            LLVMConstInt(LLVMTypeOf(width), 1, false), "");
    LLVMValueRef first_row = LLVMBuildBinOp(b, is_signed ? LLVMSDiv : LLVMUDiv, start, width, "");
    LLVMPositionBuilderAtEnd(b, rows);
    LLVMValueRef quotient = LLVMBuildPhi(b, LLVMTypeOf(width), "omp.row.number");
    LLVMBuildCondBr(b, recompute(marked, comparison), row, LLVMGetSuccessor(test, 1));

    LLVMPositionBuilderAtEnd(b, row);
    LLVMValueRef next_row =
        LLVMBuildAdd(b, quotient, LLVMConstInt(LLVMTypeOf(width), 1, false), "");
    LLVMIntPredicate is_within = LLVMGetICmpPredicate(comparison);
    bool is_inclusive = is_within == LLVMIntSLE || is_within == LLVMIntULE;
    LLVMValueRef row_end = LLVMBuildSub(b, LLVMBuildMul(b, next_row, width, ""),
                                        LLVMConstInt(LLVMTypeOf(width), is_inclusive, false), "");
    LLVMValueRef end = recompute(marked, LLVMGetOperand(comparison, 1));
    end = LLVMBuildSelect(b, LLVMBuildICmp(b, is_within, row_end, end, ""), row_end, end, "");
    /* Scalar evolution would otherwise see a division, which it dare not compute again. */
    end = LLVMBuildFreeze(b, end, "");
    vec_each (division, divisions)
        LLVMReplaceAllUsesWith(division, counters == 2 ? quotient : recompute(marked, division));
    LLVMBuildBr(b, header);

    LLVMSetOperand(comparison, 1, end);

    /* Without a latch of its own, the new loop would be handed the old one's properties. */
    LLVMBasicBlockRef next =
        LLVMInsertBasicBlockInContext(marked->context, LLVMGetSuccessor(test, 1), "omp.row.next");
    LLVMSetSuccessor(test, 1, next);
    LLVMPositionBuilderAtEnd(b, next);
    LLVMMetadataRef id =
        loop_id_with(marked->context, NULL, "llvm.loop.disable_nonforced", NULL, 0);
    md_attach(LLVMBuildBr(b, rows), loop_id_kind(),
              loop_id_with(marked->context, id, LOOP_ROWS, NULL, 0));
    LLVMAddIncoming(quotient, (LLVMValueRef[]){first_row, next_row},
                    (LLVMBasicBlockRef[]){LLVMGetInstructionParent(entry), next}, 2);
}
