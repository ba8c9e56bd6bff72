/* Give the loops that flang writes for OpenMP counters that LLVM can follow.
 *
 * Each counts from 0, and works out the `do` variable from that, in arithmetic that might wrap for
 * all that LLVM is told. `collapse` also flattens the nest, which costs each iteration a division
 * and makes its accesses gathers. Within a row of the innermost loop the quotient does not change:
 *
 *     for (k = 0; k < end; k++)            for (k = 0, row = 0; k < end; row++)
 *         body(k / w, k % w)        =>         for (c = 0; c < w && k < end; c++, k++)
 *                                                  body(row, c)
 *
 * A thread's share may start and end in the middle of a row. The directive stays on the inner loop.
 */
#include "bridge/rewrite.h"
#include "depend/loops.h"
#include "directive/directive.h"
#include "directive/fortran/fortran.h"
#include "target/function_options.h"

/* Rows that are known to be shorter stay flattened, since they would not fill a vector. */
enum { SHORT_ROW = 8 };

typedef struct {
    LLVMBuilderRef builder;
    IrLoop *loop;
    LLVMBasicBlockRef before;
    LLVMValueRef counter, test; /* the flat one, and the branch that leaves */
    LLVMValueRef remainder, quotient;
    LLVMValueRef offset; /* of a thread's share, which is added before dividing; or null */
} Collapsed;

static LLVMValueRef first_with_opcode(LLVMBasicBlockRef block, LLVMOpcode opcode) {
    each_ir_inst (inst, block)
        if (LLVMGetInstructionOpcode(inst) == opcode)
            return inst;
    return NULL;
}

static LLVMValueRef end_of(const Collapsed *c) {
    return LLVMGetOperand(LLVMGetCondition(c->test), 1);
}

/* Under a dynamic schedule the end is read from where only the run time writes, between chunks. */
static bool has_steady_end(const Collapsed *c) {
    LLVMValueRef end = end_of(c);
    return !is_in(c->loop, end) ||
           (LLVMIsALoadInst(end) && string_after(ir_name(pointer_of(end)), "p.upperbound"));
}

static bool find_division(Collapsed *c) {
    LLVMBasicBlockRef body = LLVMGetSuccessor(c->test, 0);
    c->remainder = first_with_opcode(body, LLVMURem);
    c->quotient = first_with_opcode(body, LLVMUDiv);
    if (!c->remainder || !c->quotient)
        return false;
    LLVMValueRef flat = LLVMGetOperand(c->remainder, 0), width = LLVMGetOperand(c->remainder, 1);
    if (LLVMGetOperand(c->quotient, 0) != flat || LLVMGetOperand(c->quotient, 1) != width ||
        is_in(c->loop, width))
        return false;
    if (flat == first_with_opcode(body, LLVMAdd) && LLVMGetOperand(flat, 0) == c->counter)
        c->offset = LLVMGetOperand(flat, 1);
    return c->offset ? !is_in(c->loop, c->offset) : flat == c->counter;
}

static bool is_used_only_inside(const Collapsed *c, LLVMValueRef value) {
    each_ir_use (use, value)
        if (!is_in(c->loop, LLVMGetUser(use)))
            return false;
    return true;
}

static bool read_collapsed(Collapsed *c, Analyses *analyses) {
    LLVMBasicBlockRef header = ir_loop_header(c->loop);
    c->before = only_way_into(analyses, header);
    c->counter = LLVMIsAPHINode(LLVMGetFirstInstruction(header));
    LLVMValueRef jump = c->counter ? LLVMIsABranchInst(LLVMGetNextInstruction(c->counter)) : NULL;
    if (!c->before || !jump || !ir_loop_latch(c->loop))
        return false;
    c->test = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(LLVMGetSuccessor(jump, 0)));
    LLVMValueRef comparison =
        c->test && LLVMIsConditional(c->test) ? LLVMIsAICmpInst(LLVMGetCondition(c->test)) : NULL;
    return comparison && LLVMGetICmpPredicate(comparison) == LLVMIntULT &&
           LLVMGetOperand(comparison, 0) == c->counter && is_used_only_inside(c, c->counter) &&
           !LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(c->test, 1))) &&
           has_steady_end(c) && find_division(c);
}

/* Flang leaves its arithmetic on constants for LLVM to do. */
static bool has_short_rows(const Collapsed *c, Analyses *analyses) {
    Evolution *evolution = evolution_of(analyses, ir_function_of(c->counter));
    Scev *width = scev_of(evolution, LLVMGetOperand(c->remainder, 1));
    return scev_kind(width) == SCEV_CONSTANT && scev_constant(width) < SHORT_ROW;
}

static LLVMValueRef new_phi(const Collapsed *c, LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMValueRef phi = BUILD(c, Phi, LLVMTypeOf(value));
    LLVMAddIncoming(phi, &value, &from, 1);
    return phi;
}

static void split_rows(const Collapsed *c) {
    LLVMContextRef context = ir_context(c->counter);
    LLVMBasicBlockRef header = ir_loop_header(c->loop), exit = LLVMGetSuccessor(c->test, 1);
    LLVMBasicBlockRef first = LLVMInsertBasicBlockInContext(context, header, "omp.first.row");
    LLVMBasicBlockRef rows = LLVMInsertBasicBlockInContext(context, header, "omp.row");
    LLVMBasicBlockRef next = LLVMInsertBasicBlockInContext(context, exit, "omp.row.next");
    LLVMBasicBlockRef enter = LLVMInsertBasicBlockInContext(context, first, "omp.rows");
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(c->counter));
    LLVMValueRef one = LLVMConstInt(LLVMTypeOf(c->counter), 1, false);
    LLVMValueRef width = LLVMGetOperand(c->remainder, 1), end = end_of(c);
    unsigned way_in = ir_incoming_index(c->counter, c->before);
    LLVMValueRef start = LLVMGetIncomingValue(c->counter, way_in);

    LLVMValueRef entry = LLVMGetBasicBlockTerminator(c->before);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(entry); i++)
        if (LLVMGetSuccessor(entry, i) == header)
            LLVMSetSuccessor(entry, i, enter);
    LLVMPositionBuilderAtEnd(c->builder, enter);
    if (is_in(c->loop, end))
        end = BUILD(c, Load2, LLVMTypeOf(end), pointer_of(end));
    LLVMBuildCondBr(c->builder, BUILD(c, ICmp, LLVMIntULT, start, end), first, exit);

    LLVMPositionBuilderAtEnd(c->builder, first);
    LLVMValueRef flat = BUILD(c, Add, start, c->offset ?: zero);
    LLVMValueRef first_row = BUILD(c, UDiv, flat, width);
    LLVMValueRef first_column = BUILD(c, URem, flat, width);
    LLVMBuildBr(c->builder, rows);

    LLVMPositionBuilderAtEnd(c->builder, rows);
    LLVMValueRef done = new_phi(c, start, first), row = new_phi(c, first_row, first);
    LLVMValueRef row_start = new_phi(c, first_column, first);
    LLVMValueRef length = BUILD(c, NUWSub, width, row_start);
    /* The whole of a nest ends with a row. */
    if (c->offset || start != zero)
        length = ir_build_intrinsic(c->builder, "llvm.umin", (LLVMTypeRef[]){LLVMTypeOf(end)}, 1,
                                    (LLVMValueRef[]){length, BUILD(c, NUWSub, end, done)}, 2);
    LLVMValueRef row_end = BUILD(c, NUWAdd, row_start, length);
    LLVMBuildBr(c->builder, header);

    LLVMSetOperand(c->counter, way_in, done);
    ir_phi_set_incoming_block(c->counter, way_in, rows);
    LLVMPositionBuilderBefore(c->builder, c->counter);
    LLVMValueRef column = new_phi(c, row_start, rows);
    LLVMPositionBuilderBefore(c->builder, LLVMGetBasicBlockTerminator(ir_loop_latch(c->loop)));
    LLVMAddIncoming(column, (LLVMValueRef[]){BUILD(c, NSWAdd, column, one)},
                    (LLVMBasicBlockRef[]){ir_loop_latch(c->loop)}, 1);
    LLVMPositionBuilderBefore(c->builder, c->test);
    LLVMSetCondition(c->test, BUILD(c, ICmp, LLVMIntSLT, column, row_end));
    LLVMSetSuccessor(c->test, 1, next);
    LLVMReplaceAllUsesWith(c->remainder, column);
    LLVMReplaceAllUsesWith(c->quotient, row);

    LLVMPositionBuilderAtEnd(c->builder, next);
    LLVMValueRef now_done = BUILD(c, NUWAdd, done, length);
    LLVMAddIncoming(done, &now_done, &next, 1);
    LLVMAddIncoming(row, (LLVMValueRef[]){BUILD(c, NUWAdd, row, one)}, &next, 1);
    LLVMAddIncoming(row_start, &zero, &next, 1);
    LLVMBuildCondBr(c->builder, BUILD(c, ICmp, LLVMIntULT, now_done, end), rows, exit);
}

/* `number * step + first` ends such a block, and lies between the bounds, whose difference flang
 * takes to fit. */
static bool mark_do_variable(LLVMBasicBlockRef body) {
    LLVMValueRef product = first_with_opcode(body, LLVMMul);
    LLVMValueRef sum = product ? ir_only_user(product) : NULL;
    if (!sum || sum != LLVMGetNextInstruction(product) || LLVMGetInstructionOpcode(sum) != LLVMAdd)
        return false;
    LLVMSetNSW(product, true);
    LLVMSetNSW(sum, true);
    return true;
}

static bool split_if_collapsed(LLVMBasicBlockRef header, Analyses *analyses) {
    Collapsed c = {.loop = ir_loop_of_block(analyses, header)};
    if (!c.loop || ir_loop_header(c.loop) != header || !read_collapsed(&c, analyses) ||
        has_short_rows(&c, analyses))
        return false;
    c.builder = LLVMCreateBuilderInContext(ir_context(c.counter));
    split_rows(&c);
    LLVMDisposeBuilder(c.builder);
    analyses_invalidate(analyses, LLVMGetBasicBlockParent(header));
    return true;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!is_fortran_module(LLVMGetGlobalParent(function)) || !options_of(function).vectorize ||
        skips_pass(function, "counters"))
        return false;
    bool has_changed = false;
    each_ir_block (block, function) {
        if (is_block_named(block, "omp_loop.body"))
            has_changed |= mark_do_variable(block);
        else if (is_block_named(block, "omp_collapsed.header"))
            has_changed |= split_if_collapsed(block, analyses);
    }
    return has_changed;
}

const IrPass pass_fortran_counters = {.name = "weft-fortran-counters", .run_on_function = run};
